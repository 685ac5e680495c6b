// Takes the counters, timestamps and bitmaps of a raw profile from where its layout says they are.
#pragma once

#include "formats/instr/raw/layout.h"

struct timestamp {
    uint64_t time, name_hash;
};

typedef VEC(struct timestamp) timestamp_vec;

// Appends to the payload, and to `timestamps` for each function that ran. Sets `wild`, unless it is
// set already, if a counter is.
bool raw_counters_read(const struct raw_layout *layout, const struct raw_header *header,
                       struct source *source, struct payload *payload, timestamp_vec *timestamps,
                       struct wild_counter *wild, struct error *error);

// Adds the file's one trace, unless no function ran. False if there is no memory.
bool timestamps_to_trace(timestamp_vec *timestamps, struct traces *traces);
