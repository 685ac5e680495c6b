// The functions with the largest counts, out of a stream. Among equal counts, the earlier wins.
#pragma once

#include "base/arena.h"
#include "base/memory.h"

struct ranked {
    struct str name;
    uint64_t count, arrival;
};

// All zeros to start with, but for `limit`.
struct ranking {
    uint64_t limit; // how many are wanted
    VEC(struct ranked) list;
    struct arena names;
    uint64_t arrivals;
    bool is_full;
    uint64_t bar; // once full, what a count must exceed
    bool failed;  // out of memory
};

void ranking_admit(struct ranking *ranking, struct str name, uint64_t count);

// Copies the name, if it is in the running.
static inline void ranking_offer(struct ranking *ranking, struct str name, uint64_t count) {
    if (ranking->limit && (!ranking->is_full || count > ranking->bar))
        ranking_admit(ranking, name, count);
}

// Leaves the winners in `list`, the largest first.
void ranking_finish(struct ranking *ranking);
void ranking_free(struct ranking *ranking);
