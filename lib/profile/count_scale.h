// Totals and scales counts, for shares of a total.
#pragma once

#include "base/bytes.h"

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

// Rounds to nearest and saturates, and never turns a count into zero.
static inline uint64_t count_scale(uint64_t count, double factor) {
    double scaled = (double)count * factor + 0.5;
    if (!count || factor == 1)
        return count;
    return scaled >= 0x1p64 ? UINT64_MAX : MAX((uint64_t)scaled, 1);
}
