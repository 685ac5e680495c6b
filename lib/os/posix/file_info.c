// What the system knows about a file.
#include "os/os.h"

#include <sys/stat.h>
#include <unistd.h>

static enum os_file_kind kind_of(mode_t mode) {
    return S_ISREG(mode)    ? OS_REGULAR_FILE
           : S_ISDIR(mode)  ? OS_DIRECTORY
           : S_ISLNK(mode)  ? OS_LINK
           : S_ISFIFO(mode) ? OS_PIPE
                            : OS_OTHER_FILE;
}

static bool describe(const struct stat *status, struct os_file_info *info) {
    *info = (struct os_file_info){.id = {status->st_dev, status->st_ino},
                                  .kind = kind_of(status->st_mode),
                                  .size = (uint64_t)status->st_size,
                                  .has_other_names = status->st_nlink > 1,
                                  .modified = status->st_mtim,
                                  .owner = status->st_uid,
                                  .group = status->st_gid,
                                  .permissions = status->st_mode & 07777};
    return true;
}

bool os_path_info(const char *path, struct os_file_info *info) {
    struct stat status;
    return stat(path, &status) == 0 && describe(&status, info);
}

bool os_link_info(const char *path, struct os_file_info *info) {
    struct stat status;
    return lstat(path, &status) == 0 && describe(&status, info);
}

bool os_file_info(int fd, struct os_file_info *info) {
    struct stat status;
    return fstat(fd, &status) == 0 && describe(&status, info);
}

bool os_exists(const char *path) {
    return access(path, F_OK) == 0;
}
