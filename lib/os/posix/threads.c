// Starts threads.
#include "os/os.h"
#include "os/placement.h"

#include <sched.h>
#include <signal.h>

size_t os_start_threads(pthread_t *threads, size_t count, size_t stack_size, void *(*run)(void *),
                        void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, stack_size);
    // A thread inherits its creator's mask.
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    size_t started = 0;
    while (started < count && pthread_create(&threads[started], &attributes, run, argument) == 0)
        os_place_thread(threads[started++]);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void os_yield(void) {
    sched_yield();
}
