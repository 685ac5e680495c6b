// A sum of counts that is the same in whatever order they come, as one of doubles is not.
#pragma once

#include <stdint.h>

struct exact_sum {
    uint64_t low, high;
};

static inline void exact_sum_add(struct exact_sum *sum, uint64_t count) {
    sum->high += __builtin_add_overflow(sum->low, count, &sum->low);
}

static inline double exact_sum_value(struct exact_sum sum) {
    return (double)sum.high * 0x1p64 + (double)sum.low;
}
