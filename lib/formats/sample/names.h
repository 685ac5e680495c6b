// The names of sample profiles, each kept once and shared by all threads. Within one pool, equal
// names are the same pointer, and they last as long as the pool.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "base/table.h"

#include <pthread.h>
#include <stdatomic.h>

// A place in a function: the line, counted from the function's first, above a discriminator.
enum { MAX_LINE_OFFSET = 0xffff };

static inline uint64_t location_make(uint64_t line, uint32_t discriminator) {
    return line << 32 | discriminator;
}

static inline uint32_t location_line(uint64_t location) {
    return (uint32_t)(location >> 32);
}

static inline uint32_t location_discriminator(uint64_t location) {
    return (uint32_t)location;
}

// Appends LINE or LINE.DISCRIMINATOR.
void location_put(struct buffer *out, uint64_t location);

// One call in a context. The last frame's location is 0.
struct sample_frame {
    const struct sample_name *function;
    uint64_t location;
};

// A symbol, the MD5 hash of one, or a calling context; with or without a pseudo-probe checksum.
struct sample_name {
    struct str text; // a NUL follows it; the decimal digits of a hash; empty for a context
    uint32_t id;     // dense, in order of arrival, and the same whatever the checksum
    uint32_t frame_count;
    const struct sample_frame *frames;
    const struct sample_name *plain; // the same name without a checksum
    uint64_t checksum;               // 0: none
    uint64_t md5;                    // if is_md5
    bool is_md5;
    _Atomic uint32_t first_input;               // of a name with a checksum
    _Atomic(const struct sample_name *) latest; // the checksum that was last asked for
};

typedef VEC(const struct sample_name *) name_list;

enum { NAME_SHARDS = 16 };

struct name_pool {
    struct name_shard {
        pthread_mutex_t lock;
        VEC(struct sample_name *) names;
        struct table index;
        struct arena storage;
    } shards[NAME_SHARDS];
    _Atomic uint32_t count; // above every id
    atomic_bool has_md5, has_checksums;
};

void name_pool_init(struct name_pool *pool);
void name_pool_deinit(struct name_pool *pool);

// Each returns NULL if there is no memory. Text profiles spell a hash in decimal, so a symbol that
// is such a number is taken for one.
const struct sample_name *name_of_symbol(struct name_pool *pool, struct str text);
const struct sample_name *name_of_md5(struct name_pool *pool, uint64_t md5);
const struct sample_name *name_of_context(struct name_pool *pool, const struct sample_frame *frames,
                                          size_t count);
// A NULL name gives NULL.
const struct sample_name *name_with_checksum(struct name_pool *pool, const struct sample_name *name,
                                             uint64_t checksum);
// `name` with the checksum and first input of `model`. A NULL name gives NULL.
const struct sample_name *name_like(struct name_pool *pool, const struct sample_name *name,
                                    const struct sample_name *model);

// Lowers the name's first_input.
void name_met_in(const struct sample_name *name, uint32_t input);

// The function itself, without callers or checksum.
static inline const struct sample_name *name_leaf(const struct sample_name *name) {
    return name->frame_count ? name->frames[name->frame_count - 1].function : name->plain;
}

// LLVM's order: hashes, then symbols; contexts frame by frame. It ignores checksums, and holds
// between pools too.
int name_compare(const struct sample_name *a, const struct sample_name *b);
// Appends the symbol, or the context as "main:3 @ callee".
void name_put(struct buffer *out, const struct sample_name *name);
// Makes that the whole content of `scratch`, with a NUL after it.
struct str name_spell(const struct sample_name *name, struct buffer *scratch);
