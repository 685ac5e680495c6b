// Immutable things that are costly to make, shared between threads and kept within a budget. The
// least recently used go first, and nothing goes while it is in use.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The first member of whatever is cached. Its maker sets `destroy` and zeroes the rest.
struct cached {
    void (*destroy)(struct cached *item);
    uint64_t key;
    size_t bytes;
    unsigned users;
    bool listed;
    struct cached *same_bucket, *newer, *older;
};

// Three sorts of thing share the cache. Their keys differ, so that no file can be made to fetch one
// as another.
enum cached_sort { CACHED_LAYOUT, CACHED_NAME_BLOCK, CACHED_SPAN };

static inline uint64_t cache_key(uint64_t hash, enum cached_sort sort) {
    return (hash & ~UINT64_C(3)) | sort;
}

struct cache;

struct cache *cache_create(size_t budget);
void cache_destroy(struct cache *cache);

// Everywhere below, a NULL cache is one that keeps nothing.

void cache_raise_budget(struct cache *cache, size_t budget);
// Returns the item listed under `key`, or else lists and returns `fresh`, which may be NULL. Hand
// the result back with cache_release. A `fresh` that was not taken stays the caller's.
struct cached *cache_acquire(struct cache *cache, uint64_t key, struct cached *fresh);
// Records what an item costs, once that is known.
void cache_charge(struct cache *cache, struct cached *item, size_t bytes);
// Makes sure that nobody else acquires the item.
void cache_withdraw(struct cache *cache, struct cached *item);
// Also takes an item that was never listed, and destroys it.
void cache_release(struct cache *cache, struct cached *item);
