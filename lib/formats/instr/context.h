// A writer context: all that one thread has merged so far.
#pragma once

#include "formats/instr/common_sums.h"
#include "formats/instr/stage.h"

// All zeros to start with, but for the first three and the stage's setup.
struct instr_context {
    struct trace_limits trace_limits;
    bool keeps_vtable_names;
    struct common_sums *common; // NULL: its own sums take everything
    struct instr_stage stage;
    struct instr_sums sums;
    struct packed_sums packed; // of a share
    struct traces traces;
    struct strset build_ids, vtable_names;
};

// These return false if there is no memory, and then leave the context unfit for anything but
// freeing. Committing counts the input that the stage holds.
bool instr_context_commit(struct instr_context *context, uint32_t input, uint64_t weight);
bool instr_context_combine(struct instr_context *into, struct instr_context *from);
// For the last context: brings into its sums what is packed or held in common.
bool instr_context_gather(struct instr_context *context);

// For a share: packs its numbers, with those held in common, to be totalled and scaled. Scaling
// applies to counters and values, and not to pseudo counts.
bool instr_context_pack(struct instr_context *context);
double instr_context_count_total(const struct instr_context *context, double factor);
void instr_context_scale(struct instr_context *context, double factor);

void instr_context_free(struct instr_context *context);
