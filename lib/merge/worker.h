// What one thread of a merge has: its contexts, its buffer and its counts.
#pragma once

#include "merge/options.h"

// All zeros to start with, but for the first two.
struct worker {
    const struct merge_options *options;
    void *const *shared; // by family
    bool is_for_old_content;
    void *contexts[FAMILY_COUNT];
    struct profile_file file;
    struct stats stats;
    struct strset texts; // what the inputs' results point to
    struct worker *next_idle;
};

// Reads an input and, if it is good, commits it. Fails only for lack of resources.
bool worker_add(struct worker *worker, struct input *input, uint32_t index, struct error *error);
// The worker's context for a family, made on first use; NULL if there is no memory.
void *worker_context(struct worker *worker, size_t family);
// Leaves `from` without contexts. False if there is no memory.
bool worker_combine(struct worker *into, struct worker *from);
// Moves what the others have added into `group`, and leaves them their buffers. False likewise.
bool worker_set_aside(struct worker *group, struct worker *const *others, size_t count);
void worker_free(struct worker *worker);
