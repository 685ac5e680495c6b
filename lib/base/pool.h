// Threads that share out the iterations of loops.
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>

enum { POOL_MAX_THREADS = 256 };

struct pool;

// The number of processors that this process may use, by affinity and by cgroup quota.
unsigned pool_available_threads(void);

// `threads` includes the caller. The others start when a loop first needs them; if one cannot
// start, the rest do its share. Returns NULL if there is no memory.
struct pool *pool_create(unsigned threads);
void pool_destroy(struct pool *pool);
// Lowers the number of threads. No loop may be running.
void pool_limit(struct pool *pool, unsigned threads);

// Everywhere below, a NULL pool stands for the calling thread alone.
unsigned pool_threads(const struct pool *pool);

// Runs task(argument, i, error) for each i below `count`, starting them in ascending order, and
// returns when all have ended. After a failure no more are started, and the error is that of the
// lowest i. Any thread may call it, also from within a task.
typedef bool pool_task(void *argument, size_t index, struct error *error);
bool pool_run(struct pool *pool, size_t count, pool_task *task, void *argument,
              struct error *error);

// The time during which some loop was running, on however many threads.
double pool_loop_seconds(struct pool *pool);

// Waits for another thread's pool_signal on `flag`, and meanwhile helps with any loop.
void pool_wait(struct pool *pool, const atomic_bool *flag);
void pool_signal(struct pool *pool, atomic_bool *flag);
