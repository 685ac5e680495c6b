#include "io/targets.h"

#include "io/paths.h"
#include "os/os.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_LINKS = 40 };

// Unlike os_real_path, this also follows a link whose target does not exist yet. A path that leads
// to an open descriptor, as /dev/stdout does, sets `is_descriptor`: that file is not ours to
// replace.
static char *follow_links(const char *path, bool *is_descriptor) {
    char *current = strdup(path), link[OS_PATH_SIZE];
    for (int depth = 0; current && depth < MAX_LINKS; depth++) {
        if (!os_read_link(current, link))
            return current;
        *is_descriptor |= os_link_is_descriptor(current);
        char *next = path_beside(current, link);
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

bool path_find_target(const char *path, char **target) {
    struct os_file_info info;
    bool is_descriptor = false;
    *target = NULL;
    if (strcmp(path, "-") == 0)
        return true;
    bool exists = os_path_info(path, &info);
    if (exists ? info.kind != OS_REGULAR_FILE : errno != ENOENT)
        return exists;
    *target = follow_links(path, &is_descriptor);
    if (!is_descriptor)
        return *target;
    free(*target);
    *target = NULL;
    return true;
}

// Of a file that does not exist yet: its name, and in `directory` where it would be.
static const char *locate(const char *target, struct os_file_info *directory) {
    char parent[OS_PATH_SIZE];
    bool is_found = target && os_path_parent(target, parent) && os_path_info(parent, directory);
    return is_found ? os_path_name(target) : NULL;
}

bool paths_collide(const char *a, const char *b) {
    struct os_file_info first, second;
    if (strcmp(a, "-") == 0 || strcmp(b, "-") == 0)
        return strcmp(a, b) == 0;
    if (os_path_info(a, &first))
        return first.kind == OS_REGULAR_FILE && os_path_info(b, &second) &&
               os_same_file(first.id, second.id);
    char *targets[2] = {0};
    path_find_target(a, &targets[0]);
    path_find_target(b, &targets[1]);
    const char *names[] = {locate(targets[0], &first), locate(targets[1], &second)};
    bool collide = names[0] && names[1] && strcmp(names[0], names[1]) == 0 &&
                   os_same_file(first.id, second.id);
    free(targets[0]);
    free(targets[1]);
    return collide;
}
