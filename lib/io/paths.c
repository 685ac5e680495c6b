#include "io/paths.h"

#include "base/buffer.h"
#include "base/table.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define COMPANION_PREFIX ".profmerge-"

enum { MAX_LINKS = 40 };

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct str path_directory(const char *path) {
    return (struct str){path, (size_t)(path_name(path) - path)};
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

// The path of `name` in the directory of `path`.
static char *beside(const char *path, const char *name) {
    return join(name[0] == '/' ? STR("") : path_directory(path), name);
}

bool path_has_directory(const char *path) {
    char directory[PATH_MAX];
    struct str start = path_directory(path);
    snprintf(directory, sizeof directory, "%.*s.", (int)MIN(start.size, PATH_MAX), start.data);
    return access(directory, F_OK) == 0;
}

// Unlike realpath, this needs no right to search the directories above the working one.
static bool ask_kernel(const char *path, char real[PATH_MAX]) {
    char self[32];
    int fd = open_directory_of(path, O_PATH | O_DIRECTORY);
    if (fd < 0)
        return false;
    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(self, real, PATH_MAX - 1);
    close(fd);
    real[MAX(length, 0)] = '\0';
    errno = EACCES;
    return real[0] == '/';
}

char *path_real_directory(const char *path) {
    char *given = beside(path, "."), real[PATH_MAX];
    bool is_found = given && (realpath(given, real) || (errno == EACCES && ask_kernel(path, real)));
    free(given);
    return is_found ? join(str_from(real), real[1] ? "/" : "") : NULL;
}

char *path_rebase(const char *path, const char *home, const char *origin) {
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == home[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    struct buffer start = {0};
    buffer_put(&start, path_directory(origin));
    for (const char *level = home + shared; (level = strchr(level, '/')); level++)
        buffer_put_text(&start, "../");
    char *rebased = start.failed ? NULL : join(buffer_str(&start), path + shared);
    buffer_free(&start);
    return rebased;
}

// Unlike realpath, this also follows a link whose target does not exist yet. A path that leads to
// an open descriptor, as /dev/stdout does, sets `is_descriptor`: that file is not ours to replace.
static char *follow_links(const char *path, bool *is_descriptor) {
    char *current = strdup(path), link[PATH_MAX];
    for (int depth = 0; current && depth < MAX_LINKS; depth++) {
        ssize_t length = readlink(current, link, sizeof link - 1);
        if (length < 0)
            return current;
        *is_descriptor |= str_starts_with(str_from(current), STR("/proc/")) ||
                          str_starts_with(str_from(current), STR("/dev/fd/"));
        link[length] = '\0';
        char *next = beside(current, link);
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

bool path_find_target(const char *path, char **target) {
    struct stat status;
    bool is_descriptor = false;
    *target = NULL;
    if (strcmp(path, "-") == 0)
        return true;
    bool exists = stat(path, &status) == 0;
    if (exists ? !S_ISREG(status.st_mode) : errno != ENOENT)
        return exists;
    *target = follow_links(path, &is_descriptor);
    if (!is_descriptor)
        return *target;
    free(*target);
    *target = NULL;
    return true;
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Of a file that does not exist yet: its name, and in `directory` where it would be.
static const char *locate(char *target, struct stat *directory) {
    char *slash = target ? strrchr(target, '/') : NULL;
    if (slash)
        *slash = '\0';
    bool is_found = target && stat(!slash ? "." : *target ? target : "/", directory) == 0;
    return !is_found ? NULL : slash ? slash + 1 : target;
}

bool paths_collide(const char *a, const char *b) {
    struct stat first, second;
    if (strcmp(a, "-") == 0 || strcmp(b, "-") == 0)
        return strcmp(a, b) == 0;
    if (stat(a, &first) == 0)
        return S_ISREG(first.st_mode) && stat(b, &second) == 0 && same_inode(&first, &second);
    char *targets[2] = {0};
    path_find_target(a, &targets[0]);
    path_find_target(b, &targets[1]);
    const char *names[] = {locate(targets[0], &first), locate(targets[1], &second)};
    bool collide =
        names[0] && names[1] && strcmp(names[0], names[1]) == 0 && same_inode(&first, &second);
    free(targets[0]);
    free(targets[1]);
    return collide;
}

bool path_is_stray_pattern(const char *path, int failure) {
    return failure == ENOENT && strpbrk(path, "*?");
}

// By a hash, since the target's own name may be as long as a name can be.
char *path_of_companion(const char *target, const char *role) {
    const char *target_name = path_name(target);
    char name[96];
    snprintf(name, sizeof name, COMPANION_PREFIX "%s-%016" PRIx64, role,
             hash_bytes(target_name, strlen(target_name)));
    return beside(target, name);
}

bool name_is_of_companion(const char *file_name) {
    return str_starts_with(str_from(file_name), STR(COMPANION_PREFIX));
}

int open_directory_of(const char *path, int flags) {
    char *directory = beside(path, ".");
    int fd = directory ? open(directory, flags | O_CLOEXEC, 0666) : -1;
    free(directory);
    return fd;
}

bool sync_directory_of(const char *path) {
    int fd = open_directory_of(path, O_RDONLY | O_DIRECTORY);
    bool ok = fd >= 0 && (fsync(fd) == 0 || errno == EINVAL);
    if (fd >= 0)
        close(fd);
    return ok;
}
