// POSIX cannot give a name to a file that has none.
#include "os/os.h"

#include <errno.h>

int os_create_nameless(const char *directory) {
    (void)directory;
    errno = ENOTSUP;
    return -1;
}

bool os_give_name(int fd, const char *path) {
    (void)fd, (void)path;
    errno = ENOTSUP;
    return false;
}
