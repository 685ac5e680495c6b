#include "api/call_gate.h"

// The phase is the remainder of the state by this.
enum { ONE_CALL = 8 };

void life_init(struct life *life) {
    atomic_init(&life->state, LIFE_OPEN);
    pthread_mutex_init(&life->lock, NULL);
    pthread_cond_init(&life->last_call_left, NULL);
}

void life_deinit(struct life *life) {
    pthread_cond_destroy(&life->last_call_left);
    pthread_mutex_destroy(&life->lock);
}

bool life_enter(struct life *life, enum life_phase phase, enum life_phase *found) {
    unsigned state = atomic_load(&life->state);
    while ((*found = state % ONE_CALL) == phase)
        if (atomic_compare_exchange_strong(&life->state, &state, state + ONE_CALL))
            return true;
    return false;
}

void life_leave(struct life *life) {
    unsigned state = atomic_fetch_sub(&life->state, ONE_CALL) - ONE_CALL;
    if (state != LIFE_FINISHING && state != LIFE_RESETTING)
        return;
    pthread_mutex_lock(&life->lock);
    pthread_cond_signal(&life->last_call_left);
    pthread_mutex_unlock(&life->lock);
}

bool life_begin_change(struct life *life, unsigned from, enum life_phase to,
                       enum life_phase *found) {
    unsigned state = atomic_load(&life->state);
    do {
        *found = state % ONE_CALL;
        if (!(from & LIFE_ONLY(*found)))
            return false;
    } while (!atomic_compare_exchange_strong(&life->state, &state, state - *found + to));

    pthread_mutex_lock(&life->lock);
    while (atomic_load(&life->state) >= ONE_CALL)
        pthread_cond_wait(&life->last_call_left, &life->lock);
    pthread_mutex_unlock(&life->lock);
    return true;
}

void life_end_change(struct life *life, enum life_phase to) {
    atomic_store(&life->state, to);
}
