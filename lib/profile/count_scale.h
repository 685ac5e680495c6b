// Scales counts, for shares of a total.
#pragma once

#include "base/bytes.h"
#include "base/exact_sum.h"

// Rounds to nearest and saturates, and never turns a count into zero.
static inline uint64_t count_scale(uint64_t count, double factor) {
    double scaled = (double)count * factor + 0.5;
    if (!count || factor == 1)
        return count;
    return scaled >= 0x1p64 ? UINT64_MAX : MAX((uint64_t)scaled, 1);
}
