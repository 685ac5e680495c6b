// The pages of this process.
#define _GNU_SOURCE
#include "os/linux/small_file.h"
#include "os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PEAK_LABEL "VmHWM:"

void os_prefer_huge_pages(void *memory, size_t size) {
    // From the start of the page: a split mapping could not be moved by realloc.
    size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)memory - lead, lead + size, MADV_HUGEPAGE);
}

// getrusage would not do: its figure starts at that of the program that ran this one.
bool os_peak_memory(uint64_t *bytes) {
    char room[64 << 10];
    const char *line = strstr(read_small_file("/proc/self/status", room, sizeof room), PEAK_LABEL);
    if (!line) {
        errno = ENOTSUP;
        return false;
    }
    *bytes = 1024 * strtoull(line + strlen(PEAK_LABEL), NULL, 10);
    return true;
}
