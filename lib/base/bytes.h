// Borrowed byte strings, and loads and stores that hold at any alignment and on any host.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
enum { CACHE_LINE = 64 };

// For a function that only prefetches: GCC sees no effect in it, and drops calls to it.
#define PREFETCHER static inline __attribute__((always_inline)) void

// Not terminated, and may hold any byte.
struct str {
    const char *data;
    size_t size;
};

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})

static inline struct str str_from(const char *text) {
    return (struct str){text, strlen(text)};
}

static inline struct str str_skip(struct str s, size_t count) {
    return (struct str){s.data + count, s.size - count};
}

static inline bool str_equal(struct str a, struct str b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool str_starts_with(struct str s, struct str prefix) {
    return s.size >= prefix.size && str_equal((struct str){s.data, prefix.size}, prefix);
}

static inline bool str_is_zeros(struct str s) {
    return !s.size || (!s.data[0] && memcmp(s.data, s.data + 1, s.size - 1) == 0);
}

// Orders as unsigned bytes, a prefix first.
static inline int str_compare(struct str a, struct str b) {
    size_t shared = MIN(a.size, b.size);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : COMPARE(a.size, b.size);
}

static inline uint16_t load_u16(const void *at, bool swap) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return swap ? __builtin_bswap16(value) : value;
}

static inline uint32_t load_u32(const void *at, bool swap) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return swap ? __builtin_bswap32(value) : value;
}

static inline uint64_t load_u64(const void *at, bool swap) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return swap ? __builtin_bswap64(value) : value;
}

static inline uint16_t load_le16(const void *at) {
    return load_u16(at, HOST_IS_BIG_ENDIAN);
}

static inline uint32_t load_le32(const void *at) {
    return load_u32(at, HOST_IS_BIG_ENDIAN);
}

static inline uint64_t load_le64(const void *at) {
    return load_u64(at, HOST_IS_BIG_ENDIAN);
}

// The stores return the address after what they wrote.
static inline char *store_le16(char *at, uint16_t value) {
    value = load_le16(&value);
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

static inline char *store_le32(char *at, uint32_t value) {
    value = load_le32(&value);
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

static inline char *store_le64(char *at, uint64_t value) {
    value = load_le64(&value);
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

enum { MAX_ULEB128_SIZE = 10, MAX_DECIMAL_SIZE = 20 };

static inline char *store_uleb128(char *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at = (char)value;
    return at + 1;
}

static inline char *store_decimal(char *at, uint64_t value) {
    if (value < 100) {
        // Without a branch, which would be a coin toss for small counts and line numbers.
        *at = (char)('0' + value / 10);
        at += value >= 10;
        *at = (char)('0' + value % 10);
        return at + 1;
    }
    char *end = at + 3;
    for (uint64_t rest = value / 1000; rest; rest /= 10)
        end++;
    for (char *digit = end; digit > at; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

static inline uint64_t round_up_8(uint64_t size) {
    return (size + 7) & ~UINT64_C(7);
}

static inline uint64_t saturating_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}
