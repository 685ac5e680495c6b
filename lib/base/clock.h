// Time, for statistics and for waiting.
#pragma once

#include <stdint.h>
#include <time.h>

// Both count from some fixed moment.
static inline uint64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline double clock_seconds(void) {
    return (double)clock_nanoseconds() / 1e9;
}
