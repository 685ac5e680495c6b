// A merged profile of any family, reduced to what comparing and charting need.
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

// A sum of counts that is the same in whatever order they come, as one of doubles is not.
struct exact_sum {
    uint64_t low, high;
};

static inline void exact_sum_add(struct exact_sum *sum, uint64_t count) {
    sum->high += __builtin_add_overflow(sum->low, count, &sum->low);
}

static inline double exact_sum_value(struct exact_sum sum) {
    return (double)sum.high * 0x1p64 + (double)sum.low;
}

struct outline_function {
    struct str name;                 // the profile's
    uint64_t total;                  // of its counts; saturating
    uint64_t digest;                 // of all that the profile says about it, whatever the format
    uint32_t first_hash, hash_count; // in the outline's `hashes`, ascending
    bool is_covered;
};

// All zeros is an empty one.
struct outline {
    VEC(struct outline_function) functions; // one for each name, in no particular order
    VEC(uint64_t) hashes;
    struct exact_sum total;
    uint64_t kind;         // equal in profiles whose counts mean the same
    uint64_t other_digest; // of the content that belongs to no function
};

static inline void outline_free(struct outline *outline) {
    vec_free(&outline->functions);
    vec_free(&outline->hashes);
}

// The headline figures of a merged profile.
struct totals {
    uint32_t version; // of the format that is written; 0 for text
    uint64_t functions, counters, total_count, max_count;
};

// What a share of the total count is measured by.
struct mass {
    double total;
    uint64_t nonzero; // how many counts make it up
};

// Rounds to nearest and saturates, and never turns a count into zero.
static inline uint64_t count_scale(uint64_t count, double factor) {
    double scaled = (double)count * factor + 0.5;
    if (!count || factor == 1)
        return count;
    return scaled >= 0x1p64 ? UINT64_MAX : MAX((uint64_t)scaled, 1);
}
