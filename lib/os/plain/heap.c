// The allocator of POSIX has no settings.
#include "os/os.h"

void os_tune_heap(void) {}
