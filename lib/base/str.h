// Borrowed byte strings.
#pragma once

#include "base/arithmetic.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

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
