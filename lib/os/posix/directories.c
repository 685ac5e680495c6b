// Lists directories and changes their entries.
#include "os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct os_directory *os_directory_open(const char *path) {
    return (struct os_directory *)opendir(path);
}

const char *os_directory_next(struct os_directory *directory) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir((DIR *)directory);
        if (!entry)
            return NULL;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    }
}

void os_directory_close(struct os_directory *directory) {
    closedir((DIR *)directory);
}

bool os_remove(const char *path) {
    return unlink(path) == 0;
}

bool os_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool os_sync_directory(const char *path) {
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return false;
    // Some file systems have nothing to sync.
    bool ok = os_sync(fd) || errno == EINVAL;
    close(fd);
    return ok;
}
