// What the reader of each format implements, and what it may call.
#pragma once

#include "base/error.h"
#include "formats/instr/payload.h"

struct batch;
struct instr_reader;

struct instr_reader_format {
    size_t state_size; // the state starts as zeros, and is kept from one file to the next
    bool (*open)(struct instr_reader *reader, struct error *error);
    enum read_result (*read)(struct instr_reader *reader, struct batch *batch,
                             struct payload *payload, struct error *error);
    void (*free_state)(struct instr_reader *reader); // may be NULL
};

extern const struct instr_reader_format raw_format, indexed_format, text_format;

// Sets the version and flags from a binary header's word. Refuses MemProf.
bool instr_reader_note_header(struct instr_reader *reader, uint64_t version_word,
                              struct error *error);
