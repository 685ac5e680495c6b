// Formats an output on all threads and writes it in order, with one piece in memory per thread.
#include "io/output.h"

#include "base/spin.h"

#include <pthread.h>

struct relay {
    struct output *output;
    piece_filler *fill;
    void *argument;
    size_t count;
    atomic_size_t next_to_fill;
    pthread_mutex_t lock; // guards the rest
    pthread_cond_t turn_passed;
    atomic_size_t next_to_write;
    bool failed;
};

// Returns false if an earlier piece has failed.
static bool await_turn(struct relay *relay, size_t index) {
    for (struct spin spin = {0}; relay->next_to_write != index && spin_again(&spin);)
        continue;
    pthread_mutex_lock(&relay->lock);
    while (relay->next_to_write != index && !relay->failed)
        pthread_cond_wait(&relay->turn_passed, &relay->lock);
    bool ok = !relay->failed;
    pthread_mutex_unlock(&relay->lock);
    return ok;
}

static void pass_turn(struct relay *relay, bool ok) {
    pthread_mutex_lock(&relay->lock);
    relay->failed = !ok;
    relay->next_to_write++;
    pthread_cond_broadcast(&relay->turn_passed);
    pthread_mutex_unlock(&relay->lock);
}

// A failure is reported only in its turn, so the error does not depend on scheduling.
static bool run_lane(void *argument, size_t lane, struct error *error) {
    (void)lane;
    struct relay *relay = argument;
    struct buffer piece = {0};
    bool ok = true;
    for (size_t index; ok && (index = relay->next_to_fill++) < relay->count;) {
        bool filled = relay->fill(relay->argument, index, &piece, error);
        if (!await_turn(relay, index))
            break;
        ok = filled && output_flush(relay->output, &piece, error);
        pass_turn(relay, ok);
    }
    buffer_free(&piece);
    return ok;
}

bool output_write_pieces(struct output *output, struct pool *pool, size_t count, piece_filler *fill,
                         void *argument, struct error *error) {
    struct relay relay = {.output = output,
                          .fill = fill,
                          .argument = argument,
                          .count = count,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .turn_passed = PTHREAD_COND_INITIALIZER};
    bool ok = pool_run(pool, MIN(count, pool_threads(pool)), run_lane, &relay, error);
    pthread_cond_destroy(&relay.turn_passed);
    pthread_mutex_destroy(&relay.lock);
    return ok;
}
