#include "sample_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_samples(&FORMAT_SAMPLE_BINARY, (struct str){(const char *)data, size});
    return 0;
}
