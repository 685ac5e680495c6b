// Trims and splits text, whatever the locale.
#pragma once

#include "base/bytes.h"

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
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
