// The lines of a text file as people save it.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

static inline struct str text_skip_bom(struct str text) {
    return str_starts_with(text, STR("\xef\xbb\xbf")) ? str_skip(text, 3) : text;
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

// The next line as it is, but for a byte-order mark: files that were joined have one each.
static inline struct str lines_take(struct lines *lines) {
    lines->number++;
    return text_skip_bom(text_split(&lines->rest, lines->ending));
}

// Gives the next line that is neither blank nor a # comment, trimmed; false at the end.
static inline bool lines_next(struct lines *lines, struct str *line) {
    while (lines->rest.size) {
        *line = text_trim(lines_take(lines));
        if (line->size && line->data[0] != '#')
            return true;
    }
    return false;
}

// Reads a whole text file ("-": standard input) into `contents`, which the caller frees in any
// case, and points `lines` at its start. A NUL byte is an error. Errors name the file.
bool lines_load(const char *path, struct buffer *contents, struct lines *lines,
                struct error *error);
