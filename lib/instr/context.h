// A writer context: all that one thread has merged so far.
#pragma once

#include "instr/stage.h"
#include "instr/sums.h"

// All zeros to start with, but for the first two and the stage's setup.
struct context {
    struct trace_limits trace_limits;
    bool keeps_vtable_names;
    struct stage stage;
    struct sums sums;
    struct traces traces;
    struct strset binary_ids, vtable_names;
};

// Both return false if there is no memory, and then leave the context unfit for anything but
// freeing. Committing counts the input that the stage holds.
bool context_commit(struct context *context, uint32_t input, uint64_t weight);
bool context_combine(struct context *into, struct context *from);

void context_free(struct context *context);
