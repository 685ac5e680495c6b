// POSIX files have no attributes of the user's choosing.
#include "os/os.h"

#include <errno.h>

ptrdiff_t os_get_attribute(const char *path, const char *name, void *to, size_t size) {
    (void)path, (void)name, (void)to, (void)size;
    errno = ENOTSUP;
    return -1;
}

bool os_set_attribute(int fd, const char *name, const void *from, size_t size) {
    (void)fd, (void)name, (void)from, (void)size;
    errno = ENOTSUP;
    return false;
}
