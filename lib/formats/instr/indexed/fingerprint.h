// 128 bits that stand for a long run of bytes: XXH3, with AVX2 where the processor has it.
#pragma once

#include "base/bytes.h"

struct fingerprint {
    uint64_t low, high;
};

struct fingerprint fingerprint_of(const void *data, size_t size);
// For the above alone.
struct fingerprint fingerprint_avx2(const void *data, size_t size);

static inline bool fingerprint_equal(struct fingerprint a, struct fingerprint b) {
    return a.low == b.low && a.high == b.high;
}
