// Resolves paths, even below a directory that may not be searched.
#define _GNU_SOURCE
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= OS_PATH_SIZE, "realpath needs the room");

// Unlike realpath, this needs no right to search the directories above the working one.
static bool ask_kernel(const char *path, char real[OS_PATH_SIZE]) {
    char self[32];
    int fd = open(path, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return false;
    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    bool is_found = os_read_link(self, real) && os_path_is_absolute(real);
    close(fd);
    errno = EACCES;
    return is_found;
}

bool os_real_path(const char *path, char real[OS_PATH_SIZE]) {
    return realpath(path, real) || (errno == EACCES && ask_kernel(path, real));
}
