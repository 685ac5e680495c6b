// POSIX has one size of page, and does not say how many a process has held.
#include "os/os.h"

#include <errno.h>

void os_prefer_huge_pages(void *memory, size_t size) {
    (void)memory, (void)size;
}

bool os_peak_memory(uint64_t *bytes) {
    (void)bytes;
    errno = ENOTSUP;
    return false;
}
