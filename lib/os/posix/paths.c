// How paths are spelled.
#include "os/os.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool os_is_separator(char c) {
    return c == '/';
}

bool os_path_is_absolute(const char *path) {
    return *path == '/';
}

const char *os_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool os_path_parent(const char *path, char parent[OS_PATH_SIZE]) {
    size_t size = (size_t)(os_path_name(path) - path);
    if (size + sizeof "." > OS_PATH_SIZE) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(parent, path, size);
    memcpy(parent + size, ".", sizeof ".");
    return true;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool os_link_is_descriptor(const char *link) {
    return starts_with(link, "/proc/") || starts_with(link, "/dev/fd/");
}

bool os_read_link(const char *link, char target[OS_PATH_SIZE]) {
    ssize_t length = readlink(link, target, OS_PATH_SIZE - 1);
    if (length < 0)
        return false;
    target[length] = '\0';
    return true;
}
