// A name section is a run of blocks, with any zero bytes between them. A block is its plain size
// and its packed size (0: stored plain) as ULEB128, then a zlib stream or the plain bytes: names
// separated by NAME_SEPARATOR. Each object file adds one, so related binaries share many.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "formats/instr/cache.h"

struct name_block {
    struct cached cached;
    struct buffer bytes; // the block as stored, then its plain text if that differs
    size_t stored_size;
    VEC(struct str) names;
    uint64_t *hashes; // one for each name
};

// All zeros is an empty one.
struct name_section {
    struct cache *cache;
    VEC(struct name_block *) blocks;
};

// `offset` is where `bytes` lie in their file, for errors.

// Inflates and hashes, on the pool's threads, the blocks that `cache` does not hold. Both may be
// NULL. Release the section whatever the result.
bool name_section_load(struct name_section *section, struct str bytes, uint64_t offset,
                       struct cache *cache, struct pool *pool, struct error *error);
void name_section_release(struct name_section *section);

// Appends the section's names to `names`, each with a separator after it.
bool name_section_unpack(struct str bytes, uint64_t offset, struct buffer *names,
                         struct error *error);

// Appends one compressed block that holds `names`.
void name_block_write(const struct str *names, size_t count, struct buffer *out);
