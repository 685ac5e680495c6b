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

// Takes the page faults and cache misses of the next `size` bytes now. False if there is no memory.
bool arena_warm(struct arena *arena, size_t size);
// Makes `into` the owner of all that `from` has handed out, and leaves that empty.
void arena_adopt(struct arena *into, struct arena *from);
void arena_free(struct arena *arena);
