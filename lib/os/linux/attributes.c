// Extended attributes, of the kind that any user may set.
#include "os/os.h"

#include <stdio.h>
#include <sys/xattr.h>

enum { NAME_SIZE = 256 };

static const char *qualify(const char *name, char qualified[NAME_SIZE]) {
    snprintf(qualified, NAME_SIZE, "user.%s", name);
    return qualified;
}

ptrdiff_t os_get_attribute(const char *path, const char *name, void *to, size_t size) {
    char qualified[NAME_SIZE];
    return getxattr(path, qualify(name, qualified), to, size);
}

bool os_set_attribute(int fd, const char *name, const void *from, size_t size) {
    char qualified[NAME_SIZE];
    return fsetxattr(fd, qualify(name, qualified), from, size, 0) == 0;
}
