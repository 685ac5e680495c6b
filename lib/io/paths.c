#include "io/paths.h"

#include "base/buffer.h"
#include "os/os.h"

#include <errno.h>

struct str path_directory(const char *path) {
    return (struct str){path, (size_t)(os_path_name(path) - path)};
}

static char *join(struct str start, const char *rest) {
    struct buffer joined = {0};
    buffer_put(&joined, start);
    buffer_put(&joined, (struct str){rest, strlen(rest) + 1});
    if (!joined.failed)
        return joined.data;
    buffer_free(&joined);
    errno = ENOMEM;
    return NULL;
}

char *path_beside(const char *path, const char *name) {
    return join(os_path_is_absolute(name) ? STR("") : path_directory(path), name);
}

bool path_has_directory(const char *path) {
    char parent[OS_PATH_SIZE];
    return os_path_parent(path, parent) && os_exists(parent);
}

char *path_real_directory(const char *path) {
    char parent[OS_PATH_SIZE], real[OS_PATH_SIZE];
    if (!os_path_parent(path, parent) || !os_real_path(parent, real))
        return NULL;
    return join(str_from(real), *os_path_name(real) ? OS_SEPARATOR : "");
}

char *path_rebase(const char *path, const char *home, const char *origin) {
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == home[i]; i++)
        shared = os_is_separator(path[i]) ? i + 1 : shared;
    struct buffer start = {0};
    buffer_put(&start, path_directory(origin));
    for (const char *at = home + shared; *at; at++)
        if (os_is_separator(*at))
            buffer_put_text(&start, ".." OS_SEPARATOR);
    char *rebased = start.failed ? NULL : join(buffer_str(&start), path + shared);
    buffer_free(&start);
    return rebased;
}

bool path_is_stray_pattern(const char *path, int failure) {
    return failure == ENOENT && strpbrk(path, "*?");
}
