// Loads and stores of numbers, which hold at any alignment and on any host.
#pragma once

#include "base/str.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
enum { CACHE_LINE = 64 };

// For a function that only prefetches: GCC sees no effect in it, and drops calls to it.
#define PREFETCHER static inline __attribute__((always_inline)) void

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
