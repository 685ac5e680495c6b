// The limits and errors of this process.
#include "os/os.h"

#include <string.h>
#include <sys/resource.h>

const char *os_error_text(int number) {
    return strerror(number);
}

uint64_t os_open_file_limit(void) {
    struct rlimit files;
    bool is_limited = getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur != RLIM_INFINITY;
    return is_limited ? files.rlim_cur : UINT64_MAX;
}
