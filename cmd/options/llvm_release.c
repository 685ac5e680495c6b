#include "options/llvm_release.h"

#include "base/numbers.h"
#include "base/text.h"
#include "profile/merge_request.h"

enum { LARGEST_RELEASE = 999 };

bool llvm_release(uint64_t option, const char *program, unsigned *release, struct error *error) {
    const char *variable = getenv("PROFMERGE_LLVM"), *dash = strrchr(program, '-');
    const char *origin = "--for-llvm";
    uint64_t number = option;
    *release = 0;
    if (option == NO_RELEASE_OPTION && variable && *variable) {
        origin = "PROFMERGE_LLVM";
        // A full version, as llvm-config prints it, will do.
        struct str version = text_trim(str_from(variable));
        if (!parse_decimal(text_split(&version, '.'), &number))
            number = 0;
    } else if (option == NO_RELEASE_OPTION) {
        origin = "the program's name";
        if (!dash || !parse_decimal(str_from(dash + 1), &number))
            return true;
    }
    if (number < OLDEST_LLVM || number > LARGEST_RELEASE)
        return fail(error, ERROR_USAGE, "%s must give an LLVM release, %d or later", origin,
                    OLDEST_LLVM);
    *release = (unsigned)number;
    return true;
}
