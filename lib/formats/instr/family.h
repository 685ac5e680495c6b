// Instrumentation profiles as a family: what a merge of them takes, and what it gives.
#pragma once

#include "formats/instr/profile.h"
#include "object/correlator.h"

struct instr_options {
    bool is_sparse, keeps_vtable_names, allows_mixed_kinds, wants_previous_version;
    struct trace_limits traces;
    struct correlator *correlator; // may be NULL
    uint64_t max_correlation_warnings;
};

#define INSTR_DEFAULTS \
    { .traces = {DEFAULT_RESERVOIR_SIZE, DEFAULT_MAX_TRACE_LENGTH}, .max_correlation_warnings = 5 }

// What a finished merge of this family holds.
struct instr_profile *instr_family_result(void *shared);
