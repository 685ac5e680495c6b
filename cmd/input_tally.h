// How many inputs came to each end.
#pragma once

#include "profile/input.h"

struct input_tally {
    size_t good, empty, bad, skipped, deferred;
    size_t flawed, directories; // among the good, and among the empty
};

static inline struct input_tally tally_inputs(const struct input *inputs, size_t count) {
    struct input_tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        tally.good += inputs[i].status == INPUT_OK;
        tally.empty += inputs[i].status == INPUT_EMPTY;
        tally.bad += inputs[i].status == INPUT_BAD;
        tally.skipped += inputs[i].status == INPUT_SKIPPED;
        tally.deferred += inputs[i].status == INPUT_DEFERRED;
        tally.flawed += input_is_flawed(&inputs[i]);
        tally.directories += inputs[i].is_directory;
    }
    return tally;
}
