// POSIX does not show what other processes have mapped.
#include "os/os.h"

#include <errno.h>

bool os_scan_mappings(const struct os_mapping_visitor *visitor) {
    (void)visitor;
    errno = ENOTSUP;
    return false;
}

bool os_birth_time(const char *path, double *seconds) {
    (void)path;
    *seconds = 0;
    errno = ENOTSUP;
    return false;
}
