// --stats: counts, time by phase and peak memory.
#pragma once

#include "merge/merger.h"

#define PHASES(X)                \
    X(PHASE_LIST, "listing")     \
    X(PHASE_READ, "reading")     \
    X(PHASE_FINISH, "combining") \
    X(PHASE_WRITE, "writing")

#define PHASE_CONSTANT(constant, label) constant,
enum phase { PHASES(PHASE_CONSTANT) PHASE_COUNT };

struct stopwatch {
    double lap_start, seconds[PHASE_COUNT];
    double write_calls; // part of the last phase
};

// Books the time since the last lap to `phase`.
void stopwatch_lap(struct stopwatch *stopwatch, enum phase phase);
void say_stats(const struct merger *merger, const struct stopwatch *stopwatch);
