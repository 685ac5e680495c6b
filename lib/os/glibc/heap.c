// By default each large block is mapped afresh and paid for in page faults, which take a third of
// the time of merging one raw file. A heap on huge pages that keeps what is freed has almost none.
#define _GNU_SOURCE
#include "os/os.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    SMALL_JOB = 640 << 10, // stays on small pages, which are quicker to clear
    HUGE_HEAP = 64 << 20,
    LARGEST_BLOCK = 16 << 20, // larger ones are mapped, and so can grow without being copied
    DEFAULT_MAPPINGS = 65536,
    THREADS_PER_HEAP = 4,
};

void os_tune_heap(void) {
    mallopt(M_ARENA_MAX, (int)(os_processors_allowed() + THREADS_PER_HEAP - 1) / THREADS_PER_HEAP);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * HUGE_HEAP);
    mallopt(M_MMAP_MAX, 0);
    // Meson sets this for every test, and malloc would then fill the whole range, twice.
    const char *filler = getenv("MALLOC_PERTURB_");
    mallopt(M_PERTURB, 0);
    // The heap starts at a random address. What is skipped here is never touched.
    static void *volatile skipped;
    skipped = malloc(-((uintptr_t)sbrk(0) + SMALL_JOB) % HUGE_PAGE + 1);
    // The address range stays marked for huge pages when it is freed, untouched.
    void *volatile small = malloc(SMALL_JOB), *volatile huge = malloc(HUGE_HEAP);
    if (huge)
        os_prefer_huge_pages(huge, HUGE_HEAP);
    mallopt(M_MMAP_MAX, DEFAULT_MAPPINGS);
    free(huge);
    free(small);
    (void)skipped;
    if (filler)
        mallopt(M_PERTURB, (int)strtol(filler, NULL, 0));
}
