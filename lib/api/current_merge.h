// One use of a public merger, up to its reset: the merge driver, and the texts that callers may
// hold on to. Its owner sees to it that calls come in turn.
#pragma once

#include "merge/merger.h"
#include "profmerge.h"

#include <pthread.h>

struct current_merge {
    struct merger *merger;
    pthread_mutex_t lock; // guards `texts` while adding, and the merger while writing
    struct strset texts;  // the inputs' names, and messages
    VEC(struct profmerge_notice) notices;
};

// NULL if there is no memory.
struct current_merge *current_merge_create(const struct merge_options *options);
void current_merge_destroy(struct current_merge *current);

// Sets the status and message of each input. On failure it sets none, and none can reach a result.
bool current_merge_add(struct current_merge *current, struct profmerge_input *inputs, size_t count,
                       struct error *error);
bool current_merge_finish(struct current_merge *current, struct error *error);
// Writes, commits and closes.
bool current_merge_write(struct current_merge *current, struct output *output, struct error *error);
