// What an instrumentation profile says about one function.
#pragma once

#include "base/bytes.h"
#include "base/table.h"

// Header flags. The version number is in the low half of the same word.
#define FLAG_LOOP_ENTRIES (UINT64_C(1) << 55)
#define FLAG_IR (UINT64_C(1) << 56)
#define FLAG_CONTEXT_SENSITIVE (UINT64_C(1) << 57)
#define FLAG_ENTRY_FIRST (UINT64_C(1) << 58)
#define FLAG_DEBUG_INFO_CORRELATED (UINT64_C(1) << 59)
#define FLAG_BYTE_COVERAGE (UINT64_C(1) << 60)
#define FLAG_ENTRY_ONLY (UINT64_C(1) << 61)
#define FLAG_MEMPROF (UINT64_C(1) << 62)
#define FLAG_TEMPORAL (UINT64_C(1) << 63)
// Those that reach an output.
#define FLAGS_CARRIED                                                          \
    (FLAG_LOOP_ENTRIES | FLAG_IR | FLAG_CONTEXT_SENSITIVE | FLAG_ENTRY_FIRST | \
     FLAG_BYTE_COVERAGE | FLAG_ENTRY_ONLY | FLAG_TEMPORAL)

// In a function's hash: the record is from the context-sensitive pass.
#define HASH_CONTEXT_SENSITIVE (UINT64_C(1) << 60)

// As a first counter, the two values above the limit say only how hot the function is.
#define COUNT_LIMIT (UINT64_MAX - 2)
#define PSEUDO_WARM (UINT64_MAX - 1)
#define PSEUDO_HOT UINT64_MAX

// No program counts this far, so a larger counter in a raw profile is wild.
#define MAX_RAW_COUNT (UINT64_C(1) << 56)

enum value_kind { VALUE_CALL_TARGET, VALUE_MEMOP_SIZE, VALUE_VTABLE, VALUE_KINDS };

enum { MAX_SITES_PER_KIND = UINT16_MAX, MAX_SITE_VALUES = 255 };

// Records can be added up only if their shapes are equal. It has no padding.
struct shape {
    uint32_t counters, bitmap_size;
    uint16_t sites[VALUE_KINDS];
    uint16_t is_pseudo;
};

struct function {
    const char *name;
    uint64_t name_hash;
    uint64_t hash; // of the function's structure
    struct shape shape;
    uint32_t name_size;
};

// How often a value was seen at a site. Call targets and vtables are name hashes, 0 if unknown.
struct value {
    union {
        uint64_t value;
        uint64_t largest_part; // of an unknown target while it is summed: what one input gave it
    };
    uint64_t count;
    uint32_t site; // a function's sites are numbered in a row, kind after kind
    // Unknown targets are kept apart: 1 for a site's largest, 2 for the next. 0 for other values.
    // Readers set 1 for all of them.
    uint32_t unknown_rank : 31;
    uint32_t overflowed : 1;
};

struct record {
    const struct function *function;
    const uint64_t *counts;
    const uint8_t *bitmap;
    const struct value *values; // by ascending site
    size_t value_count;
    uint32_t first_site; // the number that `values` use for the function's first site
};

static inline struct str function_name(const struct function *function) {
    return (struct str){function->name, function->name_size};
}

// The two passes of an IR profile are shown and compared apart. A front-end profile has one.
static inline bool function_is_in_pass(const struct function *function, bool is_ir,
                                       bool context_sensitive) {
    return !is_ir || !!(function->hash & HASH_CONTEXT_SENSITIVE) == context_sensitive;
}

static inline bool function_same_structure(const struct function *a, const struct function *b) {
    return a->hash == b->hash && memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

// Of its structure and its name, for which `name_hash` stands.
static inline uint64_t function_identity_hash(const struct function *function, uint64_t name_hash) {
    return hash_word(hash_word(name_hash, function->hash),
                     hash_bytes(&function->shape, sizeof function->shape));
}

// The OR of its counts, which is at least the largest.
static inline uint64_t record_count_bits(const struct record *record) {
    uint64_t all = 0;
    for (size_t i = 0; i < record->function->shape.counters; i++)
        all |= record->counts[i];
    return all;
}

static inline bool record_has_run(const struct record *record) {
    uint64_t all = record_count_bits(record);
    for (size_t i = 0; i < record->function->shape.bitmap_size; i++)
        all |= record->bitmap[i];
    return all;
}

static inline uint64_t record_largest_count(const struct record *record) {
    uint64_t largest = 0;
    for (size_t i = 0; i < record->function->shape.counters; i++)
        largest = MAX(largest, record->counts[i]);
    return largest;
}

static inline uint32_t shape_sites_before(const struct shape *shape, enum value_kind kind) {
    uint32_t count = 0;
    for (unsigned earlier = 0; earlier < kind; earlier++)
        count += shape->sites[earlier];
    return count;
}

static inline uint32_t shape_sites(const struct shape *shape) {
    return shape_sites_before(shape, VALUE_KINDS);
}

// In place: GCC would build a whole value on the stack, and stall on copying it from there.
static inline void value_init(struct value *to, enum value_kind kind, uint32_t site, uint64_t value,
                              uint64_t count) {
    to->value = value;
    to->count = count;
    to->site = site;
    to->unknown_rank = !value && kind != VALUE_MEMOP_SIZE;
    to->overflowed = false;
}

struct site {
    const struct value *values;
    size_t count;
};

// Visits a record's sites of one kind: call site_walk_next once for each that its shape counts.
struct site_walk {
    const struct value *next;
    size_t left;
    uint32_t site;
};

static inline struct site_walk site_walk_start(const struct record *record, enum value_kind kind) {
    struct site_walk walk = {record->values, record->value_count,
                             record->first_site +
                                 shape_sites_before(&record->function->shape, kind)};
    for (; walk.left && walk.next->site < walk.site; walk.left--)
        walk.next++;
    return walk;
}

static inline struct site site_walk_next(struct site_walk *walk) {
    struct site site = {walk->next, 0};
    for (; walk->left && walk->next->site == walk->site; walk->left--, walk->next++)
        site.count++;
    walk->site++;
    return site;
}
