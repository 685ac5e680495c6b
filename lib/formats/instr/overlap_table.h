// A profile's counts, held for pairing its functions with another's.
//
// Names are most of a profile's bytes, so only a 64-bit digest and the size of each are kept. That
// halves the time of a comparison.
#pragma once

#include "base/arena.h"
#include "base/table.h"
#include "formats/instr/payload.h"

struct ledger_entry {
    struct function function; // `name_hash` is the digest, and `name` is NULL unless it was kept
    size_t first_count;
    uint32_t first_site;
};

// All zeros is an empty ledger.
struct ledger {
    VEC(struct ledger_entry) entries;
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
bool ledger_add(struct ledger *ledger, const struct record *record, bool keeps_name);
// Only needed for ledger_find. A function that came again, as it may in a raw file, is added up.
bool ledger_index(struct ledger *ledger);
bool ledger_finish(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

// Each site is in order of value, and its unknown targets in order of descending count.
struct record ledger_record(const struct ledger *ledger, size_t id);

enum ledger_match {
    LEDGER_LACKS_NAME,
    LEDGER_DIFFERS, // in hash, or in the number of counters or sites
    LEDGER_MATCHES,
};

// `key` is the function of another ledger's record. A match sets `id`.
enum ledger_match ledger_find(struct ledger *ledger, const struct function *key, uint32_t *id);
