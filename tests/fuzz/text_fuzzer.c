#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct str bytes = {(const char *)data, size};
    if (format_detect(bytes) == &FORMAT_TEXT)
        fuzz_profile(bytes);
    return 0;
}
