// What a merge tells its user about inputs, functions and time.
#pragma once

#include "merge/merger.h"

enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, FAIL_NEVER };

// Names the bad inputs and counts the empty ones. If that fails the merge, it says so too.
bool judge_inputs(const struct input *inputs, size_t count, enum failure_mode mode);

void say_findings(const struct merger *merger);

#define PHASES(X)                \
    X(PHASE_LIST, "listing")     \
    X(PHASE_READ, "reading")     \
    X(PHASE_FINISH, "combining") \
    X(PHASE_WRITE, "writing")

#define PHASE_CONSTANT(constant, label) constant,
enum phase { PHASES(PHASE_CONSTANT) PHASE_COUNT };

struct stopwatch {
    double lap_start, seconds[PHASE_COUNT];
};

// Books the time since the last lap to `phase`.
void stopwatch_lap(struct stopwatch *stopwatch, enum phase phase);
void say_stats(const struct merger *merger, const struct stopwatch *stopwatch);
