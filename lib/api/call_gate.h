// The life of a merger: a phase and the number of calls that rely on it, in one atomic word.
//
// A call joins a phase only by a compare-and-swap that sees it, and whoever ends a phase waits for
// the calls that joined. So an add either is over before the finish begins its work, or is refused.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum life_phase { LIFE_OPEN, LIFE_FINISHING, LIFE_FINISHED, LIFE_FAILED, LIFE_RESETTING };

#define LIFE_ONLY(phase) (1u << (phase))

struct life {
    atomic_uint state;
    pthread_mutex_t lock; // only for sleeping on the condition
    pthread_cond_t last_call_left;
};

// It starts open.
void life_init(struct life *life);
void life_deinit(struct life *life);

// Holds `phase` until life_leave. Fails, and tells the phase that it found, if that is another.
bool life_enter(struct life *life, enum life_phase phase, enum life_phase *found);
void life_leave(struct life *life);

// Changes from one of a set of phases to one that no call can enter, and waits until all have left.
// Of several racing threads one succeeds, and has the merger to itself until life_end_change.
bool life_begin_change(struct life *life, unsigned from, enum life_phase to,
                       enum life_phase *found);
void life_end_change(struct life *life, enum life_phase to);
