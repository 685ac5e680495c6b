// xxHash fixes its vector width when it is included, so each width takes a source file. That file
// defines XXH_VECTOR, FINGERPRINT_TARGET and FINGERPRINT_FUNCTION, and includes this.
#pragma once

#include "formats/instr/indexed/fingerprint.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stdlib.h>

#define PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define COMPILE_FOR(features) \
    PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#else
#define COMPILE_FOR(features) PRAGMA(GCC target(features))
#endif

COMPILE_FOR(FINGERPRINT_TARGET)

#define XXH_INLINE_ALL
#include <xxhash.h>

struct fingerprint FINGERPRINT_FUNCTION(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct fingerprint){hash.low64, hash.high64};
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
