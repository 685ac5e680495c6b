// Resolves paths. It needs the right to search every directory from the root down.
#include "os/os.h"

#include <limits.h>
#include <stdlib.h>

_Static_assert(PATH_MAX <= OS_PATH_SIZE, "realpath needs the room");

bool os_real_path(const char *path, char real[OS_PATH_SIZE]) {
    return realpath(path, real);
}
