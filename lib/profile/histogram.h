// The distribution of a profile's counts, from which compilers learn what is hot.
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

enum { CUTOFF_SCALE = 1000000, DEFAULT_CUTOFF_COUNT = 16, HISTOGRAM_SMALL = 1024 };

extern const uint32_t DEFAULT_CUTOFFS[DEFAULT_CUTOFF_COUNT];

// The `counters` largest counts, none below `min_count`, make up `cutoff` millionths of the total.
struct cutoff_row {
    uint64_t cutoff, min_count, counters;
};

// All zeros is an empty histogram.
struct histogram {
    uint64_t small[HISTOGRAM_SMALL]; // how often each count occurs
    VEC(uint64_t) large;
    bool failed; // out of memory
};

static inline void histogram_add(struct histogram *histogram, uint64_t count) {
    if (count < HISTOGRAM_SMALL)
        histogram->small[count]++;
    else
        histogram->failed |= !vec_push(&histogram->large, count);
}

void histogram_absorb(struct histogram *into, const struct histogram *from);
void histogram_free(struct histogram *histogram);

// Fills one row for each of the ascending `cutoffs`. `total` is the sum of the counts modulo 2^64.
// Returns false if memory ran out, now or while adding.
bool histogram_cut(struct histogram *histogram, uint64_t total, const uint32_t *cutoffs,
                   size_t cutoff_count, struct cutoff_row *rows);
