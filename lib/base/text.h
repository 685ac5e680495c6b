// Trims, splits and searches text, whatever the locale.
#pragma once

#include "base/bytes.h"
#include "os/os.h"

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline int to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool text_equal_in_any_case(struct str a, struct str b) {
    bool is_equal = a.size == b.size;
    for (size_t i = 0; is_equal && i < a.size; i++)
        is_equal = to_lower(a.data[i]) == to_lower(b.data[i]);
    return is_equal;
}

static inline struct str text_trim(struct str text) {
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    while (text.size && is_space(text.data[0]))
        text = str_skip(text, 1);
    return text;
}

// Takes what comes before the first `separator` (or everything) off the front of `rest`.
static inline struct str text_split(struct str *rest, char separator) {
    const char *end = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    struct str first = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    *rest = str_skip(*rest, first.size + (end != NULL));
    return first;
}

// These three give NULL if there is none.

static inline const char *text_find(struct str text, struct str wanted) {
    return os_find_bytes(text.data, text.size, wanted.data, wanted.size);
}

static inline const char *text_find_last(struct str text, char wanted) {
    return os_find_last_byte(text.data, text.size, wanted);
}

static inline const char *text_find_in_any_case(struct str text, struct str wanted) {
    for (; text.size >= wanted.size; text = str_skip(text, 1))
        if (text_equal_in_any_case((struct str){text.data, wanted.size}, wanted))
            return text.data;
    return NULL;
}
