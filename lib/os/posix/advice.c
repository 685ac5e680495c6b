// What a file system is told in advance. POSIX makes these calls optional.
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>

// Linux cuts a longer request to the device's read-ahead size.
enum { REQUEST_BYTES = 512 << 10 };

void os_expect_reading_in_order(int fd) {
    posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
}

void os_prefetch(int fd, uint64_t size) {
    for (uint64_t at = 0; at < size; at += REQUEST_BYTES)
        posix_fadvise(fd, (off_t)at, REQUEST_BYTES, POSIX_FADV_WILLNEED);
}

bool os_reserve(int fd, uint64_t size, uint64_t extra) {
    int failure;
    do
        failure = posix_fallocate(fd, (off_t)size, (off_t)extra);
    while (failure == EINTR);
    errno = failure;
    return !failure || failure == EOPNOTSUPP || failure == EINVAL;
}
