// Searches by the C library's own routines, which glibc has in vector code.
#define _GNU_SOURCE
#include "os/os.h"

#include <string.h>

const char *os_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size) {
    return memmem(bytes, size, wanted, wanted_size);
}

const char *os_find_last_byte(const char *bytes, size_t size, char wanted) {
    return memrchr(bytes, wanted, size);
}
