// One profile's counts, held for looking up the functions of another.
//
// Names are most of a profile's bytes, so only a 64-bit digest and the size of each are kept. That
// halves the time of a comparison.
#pragma once

#include "base/table.h"
#include "instr/payload.h"

struct baseline_entry {
    struct function function; // without a name; `name_hash` is the digest
    size_t first_count;
    uint32_t first_site;
};

// All zeros is an empty baseline.
struct baseline {
    VEC(struct baseline_entry) entries;
    struct table index;
    count_vec counts;
    value_vec values;
    uint32_t sites;
    size_t *value_starts; // by site
    uint32_t expected;    // the entry after the last one found, which usually comes next
};

enum baseline_match {
    BASELINE_LACKS_NAME,
    BASELINE_DIFFERS, // in hash, or in the number of counters or sites
    BASELINE_MATCHES,
};

// Both return false if there is no memory. A function that comes again, as it may in a raw file,
// is added up. Pseudo counts are kept as zeros.
bool baseline_add(struct baseline *baseline, const struct record *record);
bool baseline_finish(struct baseline *baseline);
void baseline_free(struct baseline *baseline);

// Needs a finished baseline. A match fills in `record`, with each site in baseline_value_order.
enum baseline_match baseline_find(struct baseline *baseline, const struct function *function,
                                  struct record *record);

// For qsort: by site, by value, and unknown targets by descending count.
int baseline_value_order(const void *left, const void *right);
