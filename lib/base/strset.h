// A set of byte strings, each with a dense id in order of arrival. Not thread-safe.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "base/table.h"

// All zeros is an empty set.
struct strset {
    VEC(struct str) strings; // by id; copies, each with a NUL after it
    struct table index;
    struct arena text;
};

// `id` may be NULL in both. Adding returns false if there is no memory.
bool strset_find(const struct strset *set, struct str text, uint32_t *id);
bool strset_add(struct strset *set, struct str text, uint32_t *id);
bool strset_add_all(struct strset *set, const struct strset *from);
// The strings in ascending order, in an array for the caller to free; NULL if there is no memory.
struct str *strset_sorted(const struct strset *set);
void strset_free(struct strset *set);
