#include "formats/instr/indexed/fingerprint.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct fingerprint fingerprint_of(const void *data, size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return fingerprint_avx2(data, size);
#endif
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct fingerprint){hash.low64, hash.high64};
}
