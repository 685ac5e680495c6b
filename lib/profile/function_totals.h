// A merged profile of any family, reduced to what comparing needs.
#pragma once

#include "base/bytes.h"
#include "base/exact_sum.h"
#include "base/memory.h"

struct function_total {
    struct str name;                 // the profile's
    uint64_t total;                  // of its counts; saturating
    uint64_t digest;                 // of all that the profile says about it, whatever the format
    uint32_t first_hash, hash_count; // in `hashes` below, ascending
    bool is_covered;
};

// All zeros is an empty one.
struct function_totals {
    VEC(struct function_total) functions; // one for each name, in no particular order
    VEC(uint64_t) hashes;
    struct exact_sum total;
    uint64_t kind;         // equal in profiles whose counts mean the same
    uint64_t other_digest; // of the content that belongs to no function
    bool may_be_sparse;    // a function that it lacks may exist, and only not have run
};

static inline void function_totals_free(struct function_totals *totals) {
    vec_free(&totals->functions);
    vec_free(&totals->hashes);
}
