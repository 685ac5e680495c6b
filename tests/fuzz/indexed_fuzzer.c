#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_profile(FORMAT_INDEXED, (struct str){(const char *)data, size});
    return 0;
}
