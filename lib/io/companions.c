#include "io/companions.h"

#include "base/table.h"
#include "io/paths.h"
#include "os/os.h"

#include <inttypes.h>
#include <stdio.h>

#define COMPANION_PREFIX ".profmerge-"

// By a hash, since the target's own name may be as long as a name can be.
char *path_of_companion(const char *target, const char *role) {
    const char *target_name = os_path_name(target);
    char name[96];
    snprintf(name, sizeof name, COMPANION_PREFIX "%s-%016" PRIx64, role,
             hash_bytes(target_name, strlen(target_name)));
    return path_beside(target, name);
}

bool name_is_of_companion(const char *file_name) {
    return str_starts_with(str_from(file_name), STR(COMPANION_PREFIX));
}
