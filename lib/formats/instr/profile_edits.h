// The changes that supplementing makes to a finished instrumentation profile.
#pragma once

#include "formats/instr/profile.h"

// Makes a record's first count PSEUDO_HOT or PSEUDO_WARM. Returns false if there is no memory.
bool instr_profile_mark_pseudo(struct instr_profile *profile, uint32_t id, uint64_t mark);
// Multiplies a record's counts and values by a fraction above 1, which keeps their order.
void instr_profile_scale_record(struct instr_profile *profile, uint32_t id, uint64_t numerator,
                                uint64_t denominator);
// Leaves out the functions that never ran.
void instr_profile_make_sparse(struct instr_profile *profile);
