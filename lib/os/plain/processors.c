// POSIX knows neither affinity nor quotas, so every processor that is online counts.
#include "os/os.h"

#include <unistd.h>

unsigned os_processors_allowed(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (unsigned)count : 1;
}

unsigned os_processors_available(void) {
    return os_processors_allowed();
}
