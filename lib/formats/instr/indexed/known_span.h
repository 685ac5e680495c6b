// What a layout is to a raw profile, for a span of an indexed one. The shards of one program
// differ only in their counters, so a span that was parsed and placed once is afterwards only
// fingerprinted, while its counters are picked out.
#pragma once

#include "formats/instr/reader.h"

// Where a reader is in the payload.
struct indexed_place {
    uint64_t offset;     // of the next item, or of the count before it
    uint64_t names_left; // in the file
    uint32_t chain_left; // in this bucket
};

// One reader's state. All zeros to start with.
struct known_spans {
    uint64_t file_key, payload_end;
    bool is_repeat; // another file of the same sizes was seen, so spans are worth having
    struct known_span *current; // what the batch borrows from
    struct buffer scratch;
};

// For each file. `payload_end` is the offset of its bucket table.
void known_spans_start(struct known_spans *spans, struct instr_reader *reader, uint64_t payload_end,
                       uint64_t names);

// If what comes next is a known span, this takes it like instr_reader_next_batch and moves `place`
// past it. Otherwise it leaves the batch empty.
bool known_span_take(struct known_spans *spans, struct instr_reader *reader,
                     struct indexed_place *place, struct batch *batch, struct payload *payload,
                     struct error *error);

// Remembers a batch that was just parsed from `from` to `to`, if it has only plain counters. It
// then gives the batch its runs.
bool known_span_learn(struct known_spans *spans, struct instr_reader *reader,
                      struct indexed_place from, struct indexed_place to, struct batch *batch,
                      struct error *error);

void known_spans_free(struct known_spans *spans, struct instr_reader *reader);
