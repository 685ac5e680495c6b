// A profile's counts, held for pairing its functions with another's.
//
// Names are most of a profile's bytes, so only a 64-bit digest and the size of each are kept. That
// halves the time of a comparison.
#pragma once

#include "base/arena.h"
#include "base/table.h"
#include "formats/instr/payload.h"

struct overlap_entry {
    struct function function; // `name_hash` is the digest, and `name` is NULL unless it was kept
    size_t first_count;
    uint32_t first_site;
};

// All zeros is an empty table.
struct overlap_table {
    VEC(struct overlap_entry) entries;
    count_vec counts;
    value_vec values;
    uint32_t sites;
    size_t *value_starts; // by site
    struct arena names;
    struct table index;
    uint32_t expected; // the entry after the last one found, which usually comes next
};

// These are called in this order, and return false if there is no memory.
// Pseudo counts are labels, and are kept as zeros.
bool overlap_table_add(struct overlap_table *table, const struct record *record, bool keeps_name);
// Only needed for overlap_table_find. A function that came again, as it may in a raw file, is added
// up.
bool overlap_table_index(struct overlap_table *table);
bool overlap_table_finish(struct overlap_table *table);
void overlap_table_free(struct overlap_table *table);

// Each site is in order of value, and its unknown targets in order of descending count.
struct record overlap_table_record(const struct overlap_table *table, size_t id);

enum overlap_match {
    TABLE_LACKS_NAME,
    TABLE_DIFFERS, // in hash, or in the number of counters or sites
    TABLE_MATCHES,
};

// `key` is the function of another table's record. A match sets `id`.
enum overlap_match overlap_table_find(struct overlap_table *table, const struct function *key,
                                      uint32_t *id);
