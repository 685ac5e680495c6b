// Decides whether a raw profile has a known layout, by comparing every byte that a binary fixes.
// Build ids and sizes alone prove nothing: they only suggest which layout to try.
#pragma once

#include "formats/instr/raw/layout.h"

enum match { MATCH_YES, MATCH_NO, MATCH_FAILED };

// Where to look for a layout. A quick key covers the header, the binary ids and the first records.
// A thorough one, for binaries that agree on those, covers all records and names.
bool raw_layout_key(struct source *source, const struct raw_header *header, struct str build_ids,
                    bool is_thorough, uint64_t *key, struct error *error);

// Compares the header and the records. If the layout has call sites, fills in `addresses`.
enum match raw_match_records(const struct raw_layout *layout, const struct raw_header *header,
                             struct source *source, count_vec *addresses, struct error *error);

enum match raw_match_bytes(const char *expected, struct raw_range range, struct source *source,
                           struct error *error);
