// One use of a public merger, up to its reset: the merge driver, and the texts that callers may
// hold on to. Its owner sees to it that calls come in turn.
#pragma once

#include "merge/merger.h"
#include "profmerge.h"

#include <pthread.h>

struct cycle {
    struct merger *merger;
    pthread_mutex_t lock; // guards `texts` while adding, and the merger while writing
    struct strset texts;  // the inputs' names, and messages
    VEC(struct profmerge_notice) notices;
};

// NULL if there is no memory.
struct cycle *cycle_create(const struct merge_options *options);
void cycle_destroy(struct cycle *cycle);

// Sets the status and message of each input. On failure it sets none, and none can reach a result.
bool cycle_add(struct cycle *cycle, struct profmerge_input *inputs, size_t count,
               struct error *error);
bool cycle_finish(struct cycle *cycle, struct error *error);
// Writes, commits and closes.
bool cycle_write(struct cycle *cycle, struct output *output, struct error *error);
