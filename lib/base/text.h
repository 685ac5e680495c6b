// Lines and numbers as people save and type them, and names made safe to display.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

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

static inline struct str text_skip_bom(struct str text) {
    return str_starts_with(text, STR("\xef\xbb\xbf")) ? str_skip(text, 3) : text;
}

// Takes what comes before the first `separator` (or everything) off the front of `rest`.
static inline struct str text_split(struct str *rest, char separator) {
    const char *end = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    struct str first = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    *rest = str_skip(*rest, first.size + (end != NULL));
    return first;
}

struct lines {
    struct str rest;
    uint64_t number; // of the line last returned, from 1
    char ending;     // LF, or CR in a text that has only those
};

// `text` is the start of a file.
static inline struct lines lines_over(struct str text) {
    // A CR at the very end may be the first half of a CRLF.
    bool uses_cr =
        text.size && !memchr(text.data, '\n', text.size) && memchr(text.data, '\r', text.size - 1);
    return (struct lines){.rest = text_skip_bom(text), .ending = uses_cr ? '\r' : '\n'};
}

// The number of the line that holds the first NUL byte of what is left, or 0 if there is none.
uint64_t lines_find_nul(const struct lines *lines);

// Gives the next line that is neither blank nor a # comment, trimmed; false at the end.
static inline bool lines_next(struct lines *lines, struct str *line) {
    while (lines->rest.size) {
        lines->number++;
        *line = text_trim(text_split(&lines->rest, lines->ending));
        if (line->size && line->data[0] != '#')
            return true;
    }
    return false;
}

// Reads a whole text file ("-": standard input) into `contents`, which the caller frees in any
// case, and points `lines` at its start. A NUL byte is an error. Errors name the file.
bool lines_load(const char *path, struct buffer *contents, struct lines *lines,
                struct error *error);

// Both refuse signs, spaces, other trailing text and values past 64 bits.
bool parse_decimal(struct str text, uint64_t *value);
bool parse_any_base(struct str text, uint64_t *value); // also 0x, 0b, 0o and a leading 0

// Digits with an optional point, and then an optional percent sign. The locale plays no part.
bool parse_proportion(struct str text, double *value, bool *is_percent);

// The length of the well-formed UTF-8 character at the start of `text`, or 0.
size_t utf8_length(struct str text);
// Whether every byte is printable ASCII.
bool text_is_plain(struct str text);
// Appends `text`, with control characters and bytes that are not UTF-8 as \xNN.
void buffer_put_escaped(struct buffer *buffer, struct str text);
