// POSIX has no rename that replaces nothing. A link and an unlink are two steps, and a kill between
// them would leave one file under both names.
#include "os/os.h"

#include <errno.h>

bool os_rename_unless_taken(const char *from, const char *to) {
    (void)from, (void)to;
    errno = ENOTSUP;
    return false;
}
