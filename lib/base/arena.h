// Many small allocations that never move and are freed together. Not thread-safe.
#pragma once

#include "base/bytes.h"

// All zeros is an empty arena.
struct arena {
    struct arena_block *newest;
    char *next;
    size_t left;
    size_t total; // bytes taken from the heap
};

// Each returns NULL if there is no memory.
void *arena_allocate(struct arena *arena, size_t size); // aligned to 8, not initialised
char *arena_copy(struct arena *arena, struct str text); // with a NUL after it

void arena_free(struct arena *arena);
