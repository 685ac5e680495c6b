// Lets calls into a public merger: its phase and the number of calls that rely on it, in one atomic
// word.
//
// A call joins a phase only by a compare-and-swap that sees it, and whoever ends a phase waits for
// the calls that joined. So an add either is over before the finish begins its work, or is refused.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum merger_phase {
    MERGER_OPEN,
    MERGER_FINISHING,
    MERGER_FINISHED,
    MERGER_FAILED,
    MERGER_RESETTING
};

#define ONLY_PHASE(phase) (1u << (phase))

struct call_gate {
    atomic_uint state;
    pthread_mutex_t lock; // only for sleeping on the condition
    pthread_cond_t last_call_left;
};

// It starts open.
void call_gate_init(struct call_gate *gate);
void call_gate_deinit(struct call_gate *gate);

// Holds `phase` until call_gate_leave. Fails, and tells the phase that it found, if that is
// another.
bool call_gate_enter(struct call_gate *gate, enum merger_phase phase, enum merger_phase *found);
void call_gate_leave(struct call_gate *gate);

// Changes from one of a set of phases to one that no call can enter, and waits until all have left.
// Of several racing threads one succeeds, and has the merger to itself until call_gate_end_change.
bool call_gate_begin_change(struct call_gate *gate, unsigned from, enum merger_phase to,
                            enum merger_phase *found);
void call_gate_end_change(struct call_gate *gate, enum merger_phase to);
