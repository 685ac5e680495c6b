#include "base/pool.h"

#include "base/bytes.h"
#include "base/spin.h"
#include "os/os.h"

#include <pthread.h>
#include <stdlib.h>

// Deep enough for the recursion that readers allow, and far less address space than the default.
enum { STACK_SIZE = 2 << 20 };

struct loop {
    pool_task *task;
    void *argument;
    size_t count, next, running;
    size_t failed_index; // SIZE_MAX if none
    struct error *error;
    struct loop *older;
};

struct pool {
    pthread_mutex_t lock;   // guards the pool and its loops
    pthread_cond_t changed; // a loop came or ended, or a flag was raised
    atomic_uint changes;    // how often
    struct loop *newest;
    unsigned threads, started;
    double loop_seconds; // while there are loops: less the time at which the first began
    atomic_bool closing;
    pthread_t workers[];
};

unsigned pool_available_threads(void) {
    unsigned processors = os_processors_available();
    return MIN(processors, POOL_MAX_THREADS);
}

struct pool *pool_create(unsigned threads) {
    threads = MIN(MAX(threads, 1), POOL_MAX_THREADS);
    struct pool *pool = calloc(1, sizeof *pool + threads * sizeof *pool->workers);
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->threads = threads;
    return pool;
}

void pool_destroy(struct pool *pool) {
    if (!pool)
        return;
    pool_signal(pool, &pool->closing);
    for (unsigned i = 0; i < pool->started; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_limit(struct pool *pool, unsigned threads) {
    pool->threads = MIN(pool->threads, MAX(threads, pool->started + 1));
}

unsigned pool_threads(const struct pool *pool) {
    return pool ? pool->threads : 1;
}

// These three are called, and return, with the lock held.

static void announce_change(struct pool *pool) {
    pool->changes++;
    pthread_cond_broadcast(&pool->changed);
}

static void await_change(struct pool *pool) {
    unsigned seen = pool->changes;
    pthread_mutex_unlock(&pool->lock);
    for (struct spin spin = {0}; pool->changes == seen && spin_again(&spin);)
        continue;
    spin_lock(&pool->lock);
    if (pool->changes == seen)
        pthread_cond_wait(&pool->changed, &pool->lock);
}

static void run_one(struct pool *pool, struct loop *loop) {
    size_t index = loop->next++;
    loop->running++;
    pthread_mutex_unlock(&pool->lock);
    struct error error;
    bool ok = loop->task(loop->argument, index, &error);
    spin_lock(&pool->lock);
    if (!ok && index < loop->failed_index) {
        loop->failed_index = index;
        loop->next = loop->count;
        *loop->error = error;
    }
    if (--loop->running == 0 && loop->next == loop->count && loop->count > 1)
        announce_change(pool);
}

void pool_wait(struct pool *pool, const atomic_bool *flag) {
    if (!pool || *flag)
        return;
    spin_lock(&pool->lock);
    while (!*flag) {
        struct loop *loop = pool->newest;
        while (loop && loop->next == loop->count)
            loop = loop->older;
        if (loop)
            run_one(pool, loop);
        else
            await_change(pool);
    }
    pthread_mutex_unlock(&pool->lock);
}

void pool_signal(struct pool *pool, atomic_bool *flag) {
    *flag = true;
    if (!pool)
        return;
    spin_lock(&pool->lock);
    announce_change(pool);
    pthread_mutex_unlock(&pool->lock);
}

static void *work(void *argument) {
    struct pool *pool = argument;
    pool_wait(pool, &pool->closing);
    return NULL;
}

static void start_workers(struct pool *pool, size_t wanted) {
    if (pool->started < wanted)
        pool->started += (unsigned)os_start_threads(pool->workers + pool->started,
                                                    wanted - pool->started, STACK_SIZE, work, pool);
}

bool pool_run(struct pool *pool, size_t count, pool_task *task, void *argument,
              struct error *error) {
    if (!pool || !count) {
        for (size_t i = 0; i < count; i++)
            if (!task(argument, i, error))
                return false;
        return true;
    }
    struct loop loop = {task, argument, count, .failed_index = SIZE_MAX, .error = error};
    spin_lock(&pool->lock);
    pool->loop_seconds -= pool->newest ? 0 : clock_seconds();
    loop.older = pool->newest;
    pool->newest = &loop;
    if (count > 1) {
        start_workers(pool, MIN(count, pool->threads) - 1);
        announce_change(pool);
    }
    while (loop.next < count)
        run_one(pool, &loop);
    while (loop.running)
        await_change(pool);
    struct loop **link = &pool->newest;
    while (*link != &loop)
        link = &(*link)->older;
    *link = loop.older;
    pool->loop_seconds += pool->newest ? 0 : clock_seconds();
    pthread_mutex_unlock(&pool->lock);
    return loop.failed_index == SIZE_MAX;
}

double pool_loop_seconds(struct pool *pool) {
    spin_lock(&pool->lock);
    double seconds = pool->loop_seconds + (pool->newest ? clock_seconds() : 0);
    pthread_mutex_unlock(&pool->lock);
    return seconds;
}
