// The numbers of many records, one array for each sort, in the order of their functions.
#pragma once

#include "base/memory.h"
#include "formats/instr/record.h"

// Everything that is summed is numbered within one of these.
enum space { SPACE_COUNTS, SPACE_PSEUDO_COUNTS, SPACE_BITMAPS, SPACE_SITES, SPACES };

static inline uint32_t shape_extent(const struct shape *shape, enum space space) {
    switch (space) {
    case SPACE_COUNTS:
        return shape->is_pseudo ? 0 : shape->counters;
    case SPACE_PSEUDO_COUNTS:
        return shape->is_pseudo ? shape->counters : 0;
    case SPACE_BITMAPS:
        return shape->bitmap_size;
    default:
        return shape_sites(shape);
    }
}

typedef VEC(uint64_t) count_vec;
typedef VEC(struct value) value_vec;

// All zeros is an empty payload.
struct payload {
    count_vec counts, pseudo_counts;
    VEC(uint8_t) bitmaps;
    value_vec values; // by ascending site
    uint64_t sites;   // how many the functions so far have, with or without values
};

static inline void payload_clear(struct payload *payload) {
    payload->counts.count = payload->pseudo_counts.count = 0;
    payload->bitmaps.count = payload->values.count = 0;
    payload->sites = 0;
}

static inline void payload_free(struct payload *payload) {
    vec_free(&payload->counts);
    vec_free(&payload->pseudo_counts);
    vec_free(&payload->bitmaps);
    vec_free(&payload->values);
}

// Where a function's counters go, given the first. Also notes that in its shape.
static inline count_vec *payload_counts_for(struct payload *payload, struct shape *shape,
                                            uint64_t first) {
    shape->is_pseudo = first > COUNT_LIMIT;
    return shape->is_pseudo ? &payload->pseudo_counts : &payload->counts;
}

// The record of a function whose numbers lie at `starts`, without its values.
static inline struct record payload_record(const struct payload *payload,
                                           const struct function *function,
                                           const uint32_t starts[SPACES]) {
    const struct shape *shape = &function->shape;
    return (struct record){
        .function = function,
        .counts = shape->is_pseudo ? payload->pseudo_counts.items + starts[SPACE_PSEUDO_COUNTS]
                                   : payload->counts.items + starts[SPACE_COUNTS],
        .bitmap = shape->bitmap_size ? payload->bitmaps.items + starts[SPACE_BITMAPS] : NULL,
        .first_site = starts[SPACE_SITES],
    };
}

enum read_result { READ_MORE, READ_END, READ_FAILED };
