// Writes one tree of data as JSON or as YAML. Whatever bytes a text holds, the result is valid:
// those that are not UTF-8 appear as the four characters \xNN.
#pragma once

#include "base/buffer.h"

// The choices of --show-format. A document is one of the last two.
enum show_format { SHOW_TEXT, SHOW_JSON, SHOW_YAML };

// A sample profile takes four levels for each of up to 1000 inlined calls.
enum { DOCUMENT_MAX_DEPTH = 4096 };

struct document {
    struct buffer *out; // may be flushed at any time; it is marked as failed if anything does
    struct yaml_emitter_s *yaml;
    struct buffer scratch;
    unsigned depth;
    struct document_level {
        bool is_map, is_inline, has_items;
    } levels[DOCUMENT_MAX_DEPTH];
};

void document_open(struct document *document, enum show_format format, struct buffer *out);
// Ends whatever is still open.
void document_close(struct document *document);

// Each adds one item, whose `key` is NULL unless it is in a map. A key is plain ASCII.
void document_map(struct document *document, const char *key);
void document_list(struct document *document, const char *key);
void document_inline_list(struct document *document, const char *key); // of scalars, on one line
void document_end(struct document *document);                          // of a map or list

void document_text(struct document *document, const char *key, struct str text);
void document_number(struct document *document, const char *key, uint64_t number);
void document_real(struct document *document, const char *key, double number); // null if not finite
void document_flag(struct document *document, const char *key, bool flag);
void document_null(struct document *document, const char *key);
void document_hash(struct document *document, const char *key, uint64_t hash); // "0x" and 16 digits
// A scalar that is written as it stands: a number in some form that the format allows.
void document_literal(struct document *document, const char *key, const char *literal);

// Null if `text` is NULL.
static inline void document_string(struct document *document, const char *key, const char *text) {
    if (text)
        document_text(document, key, str_from(text));
    else
        document_null(document, key);
}
