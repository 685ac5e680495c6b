// POSIX leaves it to the system where a thread runs, and keeps no account for each.
#include "os/os.h"
#include "os/placement.h"

#include <errno.h>

void os_place_thread(pthread_t thread) {
    (void)thread;
}

bool os_thread_disk_reads(uint64_t *count) {
    (void)count;
    errno = ENOTSUP;
    return false;
}
