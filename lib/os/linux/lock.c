// A lock that belongs to one descriptor. Except on network file systems, that need not be open for
// writing.
#define _GNU_SOURCE
#include "os/os.h"

#include <errno.h>
#include <sys/file.h>

bool os_lock(int fd, bool waits) {
    while (flock(fd, waits ? LOCK_EX : LOCK_EX | LOCK_NB) != 0)
        if (errno != EINTR)
            return false;
    return true;
}
