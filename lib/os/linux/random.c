// Random bytes straight from the kernel, which needs no /dev.
#define _GNU_SOURCE
#include "os/os.h"

#include <unistd.h>

bool os_random(void *to, size_t size) {
    return getentropy(to, size) == 0;
}
