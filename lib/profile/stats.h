// What a merge did. Each thread counts in its own copy, and the copies are added after the join.
#pragma once

#include <stdint.h>

#define STATS(X)                       \
    X(files, "files")                  \
    X(bytes, "bytes")                  \
    X(layouts, "layouts decoded")      \
    X(layout_reuses, "layouts reused") \
    X(span_reuses, "spans reused")     \
    X(records, "records")

#define STAT_FIELD(name, label) uint64_t name;
#define STAT_ADD(name, label) total->name += part->name;

struct stats {
    STATS(STAT_FIELD)
    uint64_t exclusive_nanoseconds; // spent on work that other readers would have to wait for
};

static inline void stats_add(struct stats *total, const struct stats *part) {
    STATS(STAT_ADD)
    total->exclusive_nanoseconds += part->exclusive_nanoseconds;
}
