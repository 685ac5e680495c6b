// POSIX does not show what other processes have mapped.
#include "os/os.h"

#include <errno.h>

bool os_scan_mappings(const struct os_mapping_visitor *visitor) {
    (void)visitor;
    errno = ENOTSUP;
    return false;
}
