// Corrects an instrumentation profile by a sample profile: a function that the training run hardly
// reached, but that is busy in production, must not be compiled as cold.
#pragma once

#include "formats/instr/profile.h"
#include "formats/sample/profile.h"

struct supplement_options {
    uint64_t min_counters; // smaller functions are inlined early anyway
    double max_zero_ratio; // with more zero counters, a function's counts are not worth scaling
    uint64_t cold_count;   // 0: by the profile's summary
    bool is_sparse;        // afterwards, leave out what still never ran
};

#define SUPPLEMENT_DEFAULTS \
    { .min_counters = 10, .max_zero_ratio = 0.7 }

// Returns false if there is no memory.
bool supplement(struct instr_profile *profile, const struct sample_profile *samples,
                const struct sample_summary *sample_summary,
                const struct supplement_options *options, struct diagnostics *diagnostics);
