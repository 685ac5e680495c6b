// Files without a name, which /proc can give them later.
#define _GNU_SOURCE
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int os_create_nameless(const char *directory) {
    if (os_exists("/proc/self/fd"))
        return open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    errno = ENOTSUP;
    return -1;
}

bool os_give_name(int fd, const char *path) {
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
