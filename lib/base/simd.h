// One portable definition of a hot loop, compiled for each vector width and chosen at run time.
//
//     SIMD_BODY void scale_body(uint64_t *items, size_t count) { ... }
//     SIMD_DISPATCH(static, void, scale, (uint64_t *items, size_t count), (items, count))
//
// AArch64 always has NEON, so its one build is the vector one. The choice is a branch, not an
// ifunc, since resolvers run before sanitizers start and are missing from some C libraries.
#pragma once

#define SIMD_BODY static inline __attribute__((always_inline))

// A void function may not return an expression, so the result passes through these.
#define SIMD_RETURN_void
#define SIMD_RETURN_uint64_t return

#ifdef __x86_64__
#define SIMD_DISPATCH(linkage, type, name, parameters, arguments)                             \
    __attribute__((                                                                           \
        target("avx512f,avx512vl,avx512bw,avx512dq"))) static type name##_avx512 parameters { \
        SIMD_RETURN_##type name##_body arguments;                                             \
    }                                                                                         \
    __attribute__((target("avx2"))) static type name##_avx2 parameters {                      \
        SIMD_RETURN_##type name##_body arguments;                                             \
    }                                                                                         \
    linkage type name parameters {                                                            \
        if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&       \
            __builtin_cpu_supports("avx512dq"))                                               \
            SIMD_RETURN_##type name##_avx512 arguments;                                       \
        else if (__builtin_cpu_supports("avx2"))                                              \
            SIMD_RETURN_##type name##_avx2 arguments;                                         \
        else                                                                                  \
            SIMD_RETURN_##type name##_body arguments;                                         \
    }
#else
#define SIMD_DISPATCH(linkage, type, name, parameters, arguments) \
    linkage type name parameters {                                \
        SIMD_RETURN_##type name##_body arguments;                 \
    }
#endif
