// Where several object files define a weak function, the linker keeps the record of each and points
// them all at one set of counters. Added up, they would count every call several times.
#pragma once

#include "base/memory.h"
#include "formats/instr/raw/format.h"

typedef VEC(uint32_t) record_vec;

// Lists, ascending, the records that have the name, hash and counters of an earlier one. False if
// there is no memory.
bool raw_repeats_find(const struct raw_header *header, const char *records, record_vec *repeats);
