// Waking a sleeping thread takes longer than most of our waits last, so they spin for a moment
// first.
#pragma once

#include "base/clock.h"
#include "os/os.h"

#include <pthread.h>
#include <stdbool.h>

// All zeros to start with.
struct spin {
    unsigned turns;
    double deadline;
};

// Pauses briefly. Returns false once it is time to sleep instead.
static inline bool spin_again(struct spin *spin) {
    enum { TURNS_PER_LOOK = 32, MICROSECONDS = 200 };
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
    if (++spin->turns % TURNS_PER_LOOK)
        return true;
    if (spin->turns == TURNS_PER_LOOK)
        spin->deadline = clock_seconds() + MICROSECONDS / 1e6;
    // If there are more threads than processors, the one that we wait for may need this one.
    os_yield();
    return clock_seconds() < spin->deadline;
}

static inline void spin_lock(pthread_mutex_t *lock) {
    for (struct spin spin = {0}; spin_again(&spin);)
        if (pthread_mutex_trylock(lock) == 0)
            return;
    pthread_mutex_lock(lock);
}
