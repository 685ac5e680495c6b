// A writer context: all that one thread has merged so far.
#pragma once

#include "formats/instr/common_sums.h"
#include "formats/instr/stage.h"

// All zeros to start with, but for the first three and the stage's setup.
struct context {
    struct trace_limits trace_limits;
    bool keeps_vtable_names;
    struct common_sums *common; // NULL: its own sums take everything
    struct stage stage;
    struct sums sums;
    struct packed_sums packed; // of a share
    struct traces traces;
    struct strset binary_ids, vtable_names;
};

// These return false if there is no memory, and then leave the context unfit for anything but
// freeing. Committing counts the input that the stage holds.
bool context_commit(struct context *context, uint32_t input, uint64_t weight);
bool context_combine(struct context *into, struct context *from);
// For the last context: brings into its sums what is packed or held in common.
bool context_gather(struct context *context);

// For a share: packs its numbers, with those held in common, to be weighed and scaled. Scaling
// applies to counters and values, and not to pseudo counts.
bool context_pack(struct context *context);
double context_weigh(const struct context *context, double factor);
void context_scale(struct context *context, double factor);

void context_free(struct context *context);
