// xxHash fixes its vector width when it is included, so a second width takes a file of its own.
#include "formats/instr/indexed/fingerprint.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stdlib.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define XXH_VECTOR XXH_AVX2
#define XXH_INLINE_ALL
#include <xxhash.h>

struct fingerprint fingerprint_avx2(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct fingerprint){hash.low64, hash.high64};
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
