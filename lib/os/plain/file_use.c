// POSIX shows only the users of a file who hold a lock on it. So a file can prove to be in use, but
// never to be idle.
#include "os/os.h"

#include <fcntl.h>

enum os_file_use os_file_use(struct os_use_probe *probe, int fd, const char *path,
                             const struct os_file_info *info) {
    (void)probe, (void)path, (void)info;
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(fd, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK ? OS_IN_USE : OS_UNKNOWN_HOST;
}
