// What a layout is to a raw profile, for a stretch of an indexed one. The shards of one program
// differ only in their counters, so a stretch that was parsed and placed once is afterwards only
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
struct stretches {
    uint64_t file_key, payload_end;
    bool is_repeat; // another file of the same sizes was seen, so stretches are worth having
    struct stretch *current; // what the batch borrows from
    struct buffer scratch;
};

// For each file. `payload_end` is the offset of its bucket table.
void stretches_start(struct stretches *stretches, struct reader *reader, uint64_t payload_end,
                     uint64_t names);

// If what comes next is a known stretch, this takes it like reader_next_batch and moves `place`
// past it. Otherwise it leaves the batch empty.
bool stretch_take(struct stretches *stretches, struct reader *reader, struct indexed_place *place,
                  struct batch *batch, struct payload *payload, struct error *error);

// Remembers a batch that was just parsed from `from` to `to`, if it has only plain counters. It
// then gives the batch its runs.
bool stretch_learn(struct stretches *stretches, struct reader *reader, struct indexed_place from,
                   struct indexed_place to, struct batch *batch, struct error *error);

void stretches_free(struct stretches *stretches, struct reader *reader);
