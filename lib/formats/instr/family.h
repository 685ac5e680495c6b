// Instrumentation profiles, as the merge driver sees them.
#pragma once

#include "formats/instr/versions.h"
#include "object/correlator.h"

struct instr_options {
    bool is_sparse, keeps_vtable_names, allows_mixed_kinds;
    struct version_request version;
    struct trace_limits traces;
    struct correlator *correlator; // may be NULL
    uint64_t max_correlation_warnings;
};

#define INSTR_DEFAULTS \
    { .traces = {DEFAULT_RESERVOIR_SIZE, DEFAULT_MAX_TRACE_LENGTH}, .max_correlation_warnings = 5 }

struct instr_result {
    struct instr_profile profile;
    uint32_t version; // of the indexed format; 0 if the output is text
};

// What a finished merge of this family holds.
const struct instr_result *instr_family_result(const void *shared);
