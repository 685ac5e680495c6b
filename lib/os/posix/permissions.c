// Who may do what with a file.
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool os_may_write(const char *path) {
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

bool os_user_may_write(uint32_t user, const struct os_file_info *file) {
    return user == file->owner || file->permissions & (S_IWGRP | S_IWOTH);
}

bool os_copy_permissions(int fd, const struct os_file_info *from) {
    // Only root may give a file away, so keep as much of the ownership as is allowed.
    bool kept =
        fchown(fd, from->owner, from->group) == 0 || fchown(fd, (uid_t)-1, from->group) == 0;
    (void)kept;
    // Some file systems have no modes to set.
    return fchmod(fd, (mode_t)from->permissions) == 0 || errno == EPERM || errno == ENOTSUP;
}

void os_let_all_read(int fd) {
    fchmod(fd, 0644);
}

int os_open_lock(const char *path) {
    mode_t mask = umask(0);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    umask(mask);
    if (fd >= 0 || errno != EACCES)
        return fd;
    // For some kinds of lock, that is enough.
    fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    errno = EACCES;
    return fd;
}
