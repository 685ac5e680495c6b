#include "formats/instr/name_blocks.h"

#include "base/cursor.h"
#include "base/table.h"
#include "base/text.h"
#include "formats/instr/error_texts.h"
#include "formats/instr/reader.h"
#include "io/zlib_block.h"
#include "profile/name_hash.h"

// Below this, waking another thread costs more than it saves.
enum { PARALLEL_BYTES = 16 << 10 };

struct stored_block {
    struct str whole, body;
    size_t plain_size;
    bool is_packed;
    uint64_t offset;
};

static bool take_block(struct cursor *section, uint64_t offset, struct stored_block *block,
                       struct error *error) {
    size_t start = section->pos;
    uint64_t plain = cursor_uleb128(section), packed = cursor_uleb128(section);
    uint64_t size = packed ? packed : plain;
    const char *body = cursor_take(section, size, 1);
    if (!body)
        return fail_at_offset(error, offset + start, MALFORMED "a name block overruns its section");
    if (plain > UINT32_MAX / 2 || (packed && !zlib_size_is_possible(packed, plain)))
        return fail_at_offset(error, offset + start, MALFORMED "a name block's size is impossible");
    *block = (struct stored_block){.whole = {section->data + start, section->pos - start},
                                   .body = {body, (size_t)size},
                                   .plain_size = (size_t)plain,
                                   .is_packed = packed != 0,
                                   .offset = offset + start};
    while (cursor_left(section) && !section->data[section->pos])
        section->pos++;
    return true;
}

static bool put_plain(const struct stored_block *block, struct buffer *out, struct error *error) {
    if (!block->is_packed) {
        buffer_put(out, block->body);
        return !out->failed || fail_memory(error);
    }
    char *room = buffer_room(out, block->plain_size + 1);
    switch (room ? zlib_inflate(block->body, room, block->plain_size) : INFLATE_NO_MEMORY) {
    case INFLATE_OK:
        out->size += block->plain_size;
        return true;
    case INFLATE_DAMAGED:
        return fail_at_offset(error, block->offset, "failed to uncompress data (zlib)");
    default:
        return fail_memory(error);
    }
}

bool name_section_unpack(struct str bytes, uint64_t offset, struct buffer *names,
                         struct error *error) {
    for (struct cursor section = cursor_little_endian(bytes); cursor_left(&section);) {
        struct stored_block block;
        if (!take_block(&section, offset, &block, error) || !put_plain(&block, names, error))
            return false;
        buffer_put_char(names, NAME_SEPARATOR);
    }
    return !names->failed || fail_memory(error);
}

static void destroy_block(struct cached *cached) {
    struct name_block *block = (struct name_block *)cached;
    buffer_free(&block->bytes);
    vec_free(&block->names);
    free(block->hashes);
    free(block);
}

static bool decode_block(struct name_block *block, const struct stored_block *stored,
                         struct error *error) {
    block->cached.destroy = destroy_block;
    block->stored_size = stored->whole.size;
    buffer_room(&block->bytes,
                stored->whole.size + (stored->is_packed ? stored->plain_size : 0) + 1);
    buffer_put(&block->bytes, stored->whole);
    if (block->bytes.failed)
        return fail_memory(error);
    if (stored->is_packed && !put_plain(stored, &block->bytes, error))
        return false;
    struct str rest = str_skip(buffer_str(&block->bytes), block->bytes.size - stored->plain_size);
    while (rest.size) {
        struct str name = text_split(&rest, NAME_SEPARATOR);
        if (name.size && !vec_push(&block->names, name))
            return fail_memory(error);
    }
    block->hashes = array_allocate(block->names.count, sizeof *block->hashes);
    if (!block->hashes)
        return fail_memory(error);
    name_hash_many(block->names.items, block->names.count, block->hashes);
    return true;
}

struct loader {
    struct name_section *section;
    VEC(struct stored_block) stored;
};

static bool load_block(void *argument, size_t index, struct error *error) {
    struct loader *loader = argument;
    const struct stored_block *stored = &loader->stored.items[index];
    struct cache *cache = loader->section->cache;
    struct name_block **block = &loader->section->blocks.items[index];

    uint64_t key =
        cache ? cache_key(hash_bytes(stored->whole.data, stored->whole.size), CACHED_NAME_BLOCK)
              : 0;
    *block = (struct name_block *)cache_acquire(cache, key, NULL);
    if (*block) {
        if (str_equal((struct str){(*block)->bytes.data, (*block)->stored_size}, stored->whole))
            return true;
        cache_release(cache, &(*block)->cached);
    }
    *block = calloc(1, sizeof **block);
    if (!*block)
        return fail_memory(error);
    if (!decode_block(*block, stored, error))
        return false;
    // If another thread was quicker, this copy stays private.
    struct cached *listed = cache_acquire(cache, key, &(*block)->cached);
    if (listed != &(*block)->cached)
        cache_release(cache, listed);
    else
        cache_charge(cache, listed,
                     sizeof **block + (*block)->bytes.capacity +
                         (*block)->names.capacity * (sizeof(struct str) + sizeof(uint64_t)));
    return true;
}

bool name_section_load(struct name_section *section, struct str bytes, uint64_t offset,
                       struct cache *cache, struct pool *pool, struct error *error) {
    section->cache = cache;
    struct loader loader = {.section = section};
    bool ok = true;
    for (struct cursor cursor = cursor_little_endian(bytes); ok && cursor_left(&cursor);) {
        struct stored_block block;
        ok = take_block(&cursor, offset, &block, error) &&
             ((vec_push(&loader.stored, block) && vec_push(&section->blocks, NULL)) ||
              fail_memory(error));
    }
    ok = ok && pool_run(bytes.size < PARALLEL_BYTES ? NULL : pool, loader.stored.count, load_block,
                        &loader, error);
    vec_free(&loader.stored);
    return ok;
}

void name_section_release(struct name_section *section) {
    VEC_FOR (block, &section->blocks)
        cache_release(section->cache, (struct cached *)*block);
    vec_free(&section->blocks);
}

void name_block_write(const struct str *names, size_t count, struct buffer *out) {
    struct buffer plain = {0}, packed = {0};
    for (size_t i = 0; i < count; i++) {
        if (i)
            buffer_put_char(&plain, NAME_SEPARATOR);
        buffer_put(&plain, names[i]);
    }
    zlib_deflate(buffer_str(&plain), 9, &packed);
    buffer_put_uleb128(out, plain.size);
    buffer_put_uleb128(out, packed.size);
    buffer_put(out, buffer_str(&packed));
    out->failed |= plain.failed || packed.failed;
    buffer_free(&plain);
    buffer_free(&packed);
}
