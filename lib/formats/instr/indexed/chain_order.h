// The order of names in an indexed profile: by bucket, and within one as llvm-profdata has them.
#pragma once

#include "formats/instr/profile.h"

struct chain_order {
    size_t bucket_count;
    uint32_t *bucket_ends; // in `names`, for each bucket
    uint32_t *names;       // indexes into the profile's names
};

// Free the order whatever the result.
bool chain_order_make(struct chain_order *order, const struct instr_profile *profile,
                      struct pool *pool, struct error *error);
void chain_order_free(struct chain_order *order);
