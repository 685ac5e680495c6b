// A rename that replaces nothing.
#define _GNU_SOURCE
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Not every C library has renameat2, or this flag of it.
enum { NO_REPLACE = 1 };

bool os_rename_unless_taken(const char *from, const char *to) {
    if (syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, NO_REPLACE) == 0)
        return true;
    if (errno == EINVAL || errno == ENOSYS)
        errno = ENOTSUP;
    return false;
}
