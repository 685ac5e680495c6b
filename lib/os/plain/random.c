// Random bytes from the device that every Unix has.
#include "os/os.h"

#include <errno.h>

bool os_random(void *to, size_t size) {
    int fd = os_open("/dev/urandom", OS_READ);
    if (fd < 0)
        return false;
    ptrdiff_t got = os_read(fd, to, size);
    int failure = got < 0 ? errno : EIO;
    os_close(fd);
    errno = failure;
    return got == (ptrdiff_t)size;
}
