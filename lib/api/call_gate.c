#include "api/call_gate.h"

// The phase is the remainder of the state by this.
enum { ONE_CALL = 8 };

void call_gate_init(struct call_gate *gate) {
    atomic_init(&gate->state, MERGER_OPEN);
    pthread_mutex_init(&gate->lock, NULL);
    pthread_cond_init(&gate->last_call_left, NULL);
}

void call_gate_deinit(struct call_gate *gate) {
    pthread_cond_destroy(&gate->last_call_left);
    pthread_mutex_destroy(&gate->lock);
}

bool call_gate_enter(struct call_gate *gate, enum merger_phase phase, enum merger_phase *found) {
    unsigned state = atomic_load(&gate->state);
    while ((*found = state % ONE_CALL) == phase)
        if (atomic_compare_exchange_strong(&gate->state, &state, state + ONE_CALL))
            return true;
    return false;
}

void call_gate_leave(struct call_gate *gate) {
    unsigned state = atomic_fetch_sub(&gate->state, ONE_CALL) - ONE_CALL;
    if (state != MERGER_FINISHING && state != MERGER_RESETTING)
        return;
    pthread_mutex_lock(&gate->lock);
    pthread_cond_signal(&gate->last_call_left);
    pthread_mutex_unlock(&gate->lock);
}

bool call_gate_begin_change(struct call_gate *gate, unsigned from, enum merger_phase to,
                            enum merger_phase *found) {
    unsigned state = atomic_load(&gate->state);
    do {
        *found = state % ONE_CALL;
        if (!(from & ONLY_PHASE(*found)))
            return false;
    } while (!atomic_compare_exchange_strong(&gate->state, &state, state - *found + to));

    pthread_mutex_lock(&gate->lock);
    while (atomic_load(&gate->state) >= ONE_CALL)
        pthread_cond_wait(&gate->last_call_left, &gate->lock);
    pthread_mutex_unlock(&gate->lock);
    return true;
}

void call_gate_end_change(struct call_gate *gate, enum merger_phase to) {
    atomic_store(&gate->state, to);
}
