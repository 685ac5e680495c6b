// Opens, reads and writes files.
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

int os_open(const char *path, enum os_open_mode mode) {
    static const int flags[] = {
        [OS_READ] = O_RDONLY,
        [OS_READ_NOW] = O_RDONLY | O_NONBLOCK,
        [OS_OVERWRITE] = O_WRONLY,
        [OS_TRUNCATE] = O_WRONLY | O_TRUNC,
        [OS_CREATE_NEW] = O_WRONLY | O_CREAT | O_EXCL,
    };
    return open(path, flags[mode] | O_CLOEXEC | O_NOCTTY, 0666);
}

int os_duplicate(int fd) {
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

bool os_close(int fd) {
    return close(fd) == 0;
}

bool os_is_terminal(int fd) {
    return isatty(fd);
}

// A descriptor that was inherited may be non-blocking, and then this waits for it.
static bool retry_is_due(int fd, short event) {
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) > 0)
        return true;
    return errno == EINTR;
}

ptrdiff_t os_read(int fd, void *to, size_t size) {
    ssize_t got;
    do
        got = read(fd, to, size);
    while (got < 0 && retry_is_due(fd, POLLIN));
    return got;
}

ptrdiff_t os_read_at(int fd, void *to, size_t size, uint64_t offset) {
    ssize_t got;
    do
        got = pread(fd, to, size, (off_t)offset);
    while (got < 0 && errno == EINTR);
    return got;
}

ptrdiff_t os_write(int fd, const void *from, size_t size) {
    ssize_t written;
    do
        written = write(fd, from, size);
    while (written < 0 && retry_is_due(fd, POLLOUT));
    return written;
}

bool os_resize(int fd, uint64_t size) {
    return ftruncate(fd, (off_t)size) == 0;
}

bool os_sync(int fd) {
    return fsync(fd) == 0;
}
