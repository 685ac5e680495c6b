#include "formats/instr/cache.h"

#include <pthread.h>
#include <stdlib.h>

enum { FIRST_BUCKETS = 64 };

struct cache {
    pthread_mutex_t lock; // guards the cache and the bookkeeping of its items
    size_t budget, bytes;
    struct cached *newest, *oldest; // of the listed items that nobody uses
    struct cached **buckets;
    size_t bucket_count, listed; // the first is a power of two
};

struct cache *cache_create(size_t budget) {
    struct cache *cache = calloc(1, sizeof *cache);
    if (!cache || !(cache->buckets = calloc(FIRST_BUCKETS, sizeof *cache->buckets))) {
        free(cache);
        return NULL;
    }
    pthread_mutex_init(&cache->lock, NULL);
    cache->budget = budget;
    cache->bucket_count = FIRST_BUCKETS;
    return cache;
}

void cache_destroy(struct cache *cache) {
    if (!cache)
        return;
    for (struct cached *item = cache->newest, *older; item; item = older) {
        older = item->older;
        item->destroy(item);
    }
    pthread_mutex_destroy(&cache->lock);
    free(cache->buckets);
    free(cache);
}

void cache_raise_budget(struct cache *cache, size_t budget) {
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    if (budget > cache->budget)
        cache->budget = budget;
    pthread_mutex_unlock(&cache->lock);
}

static struct cached **find_link(struct cache *cache, uint64_t key) {
    struct cached **link = &cache->buckets[(key >> 32) & (cache->bucket_count - 1)];
    while (*link && (*link)->key != key)
        link = &(*link)->same_bucket;
    return link;
}

// Without memory for it, the chains only get longer.
static void double_buckets(struct cache *cache) {
    struct cached **old = cache->buckets, **grown = calloc(2 * cache->bucket_count, sizeof *grown);
    if (!grown)
        return;
    cache->buckets = grown;
    cache->bucket_count *= 2;
    for (size_t i = 0; i < cache->bucket_count / 2; i++) {
        for (struct cached *item = old[i], *next; item; item = next) {
            next = item->same_bucket;
            item->same_bucket = NULL;
            *find_link(cache, item->key) = item;
        }
    }
    free(old);
}

static void leave_idle_list(struct cache *cache, struct cached *item) {
    *(item->newer ? &item->newer->older : &cache->newest) = item->older;
    *(item->older ? &item->older->newer : &cache->oldest) = item->newer;
}

static void join_idle_list(struct cache *cache, struct cached *item) {
    item->newer = NULL;
    item->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = item;
    cache->newest = item;
}

static void unlist(struct cache *cache, struct cached *item) {
    *find_link(cache, item->key) = item->same_bucket;
    cache->bytes -= item->bytes;
    cache->listed--;
    item->listed = false;
}

struct cached *cache_acquire(struct cache *cache, uint64_t key, struct cached *fresh) {
    if (!cache)
        return fresh;
    pthread_mutex_lock(&cache->lock);
    struct cached **link = find_link(cache, key), *item = *link;
    if (item && item->users++ == 0) {
        leave_idle_list(cache, item);
    } else if (!item && fresh) {
        *fresh = (struct cached){.destroy = fresh->destroy, .key = key, .users = 1, .listed = true};
        item = *link = fresh;
        if (++cache->listed > cache->bucket_count)
            double_buckets(cache);
    }
    pthread_mutex_unlock(&cache->lock);
    return item;
}

void cache_charge(struct cache *cache, struct cached *item, size_t bytes) {
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    if (item->listed) {
        item->bytes += bytes;
        cache->bytes += bytes;
    }
    pthread_mutex_unlock(&cache->lock);
}

void cache_withdraw(struct cache *cache, struct cached *item) {
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    if (item->listed)
        unlist(cache, item);
    pthread_mutex_unlock(&cache->lock);
}

// Returns the items to destroy, chained through `older`.
static struct cached *release_locked(struct cache *cache, struct cached *item) {
    if (item->users && --item->users)
        return NULL;
    item->older = NULL;
    if (!item->listed)
        return item;
    join_idle_list(cache, item);
    // The newest stays whatever it costs: the next file is likely to need it.
    struct cached *evicted = NULL;
    while (cache->bytes > cache->budget && cache->oldest != cache->newest) {
        struct cached *oldest = cache->oldest;
        leave_idle_list(cache, oldest);
        unlist(cache, oldest);
        oldest->older = evicted;
        evicted = oldest;
    }
    return evicted;
}

void cache_release(struct cache *cache, struct cached *item) {
    if (!item)
        return;
    if (!cache) {
        item->destroy(item);
        return;
    }
    pthread_mutex_lock(&cache->lock);
    struct cached *doomed = release_locked(cache, item);
    pthread_mutex_unlock(&cache->lock);
    for (struct cached *next; doomed; doomed = next) {
        next = doomed->older;
        doomed->destroy(doomed);
    }
}
