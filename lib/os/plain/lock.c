// A record lock on the whole file. It belongs to the process, and needs the right to write.
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>

bool os_lock(int fd, bool waits) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    while (fcntl(fd, waits ? F_SETLKW : F_SETLK, &whole) != 0) {
        if (errno != EINTR) {
            // os_open_lock could open it only for reading.
            errno = errno == EBADF ? EACCES : errno == EACCES ? EWOULDBLOCK : errno;
            return false;
        }
    }
    return true;
}
