// Searches in ISO C.
#include "os/os.h"

#include <string.h>

const char *os_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size) {
    if (!wanted_size)
        return bytes;
    for (size_t at = 0; size - at >= wanted_size; at++)
        if (bytes[at] == *wanted && memcmp(bytes + at, wanted, wanted_size) == 0)
            return bytes + at;
    return NULL;
}

const char *os_find_last_byte(const char *bytes, size_t size, char wanted) {
    while (size--)
        if (bytes[size] == wanted)
            return bytes + size;
    return NULL;
}
