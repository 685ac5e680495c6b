#include "inputs/home.h"

#include "os/os.h"

bool path_split_home(struct str *path, struct str *home) {
    bool has_tilde = path->size >= 2 && path->data[0] == '~' && os_is_separator(path->data[1]);
    const char *directory = has_tilde ? os_home_directory() : NULL;
    if (!directory)
        return false;
    *home = str_from(directory);
    *path = str_skip(*path, 1);
    return true;
}
