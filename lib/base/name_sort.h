// Sorts names on all threads, wholly or only as far as is needed to know some ranks.
#pragma once

#include "base/bytes.h"
#include "base/pool.h"

struct sort_item {
    const char *name;
    uint32_t name_size;
    uint32_t id; // the caller's; orders equal names
};

// Orders by name, as unsigned bytes with a prefix first.
bool name_sort(struct sort_item *items, size_t count, struct pool *pool, struct error *error);
// Ensures only that, for each of the `cuts`, the items before that index are the smallest ones.
bool name_partition(struct sort_item *items, size_t count, const size_t *cuts, size_t cut_count,
                    struct pool *pool, struct error *error);
