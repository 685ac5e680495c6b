// Where a thread runs, and what it has used.
#define _GNU_SOURCE
#include "os/os.h"
#include "os/placement.h"

#include <sched.h>
#include <sys/resource.h>

// Linux often queues a new thread behind its busy creator, where it waits up to 4 ms for the next
// tick while other processors idle. This moves it off, and leaves it free to go anywhere again.
void os_place_thread(pthread_t thread) {
    cpu_set_t allowed;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

bool os_thread_disk_reads(uint64_t *count) {
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0)
        return false;
    *count = (uint64_t)usage.ru_inblock;
    return true;
}
