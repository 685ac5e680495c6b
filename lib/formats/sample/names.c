#include "formats/sample/names.h"

#include "base/numbers.h"
#include "profile/input.h"

#include <inttypes.h>
#include <stdio.h>

void location_put(struct buffer *out, uint64_t location) {
    buffer_put_decimal(out, location_line(location));
    if (location_discriminator(location)) {
        buffer_put_char(out, '.');
        buffer_put_decimal(out, location_discriminator(location));
    }
}

void name_pool_init(struct name_pool *pool) {
    *pool = (struct name_pool){0};
    for (size_t i = 0; i < NAME_SHARDS; i++)
        pthread_mutex_init(&pool->shards[i].lock, NULL);
}

void name_pool_deinit(struct name_pool *pool) {
    for (struct name_shard *shard = pool->shards; shard < pool->shards + NAME_SHARDS; shard++) {
        pthread_mutex_destroy(&shard->lock);
        vec_free(&shard->names);
        table_free(&shard->index);
        arena_free(&shard->storage);
    }
}

// What tells names apart: a plain name with a checksum, or frames, or text.
struct key {
    const struct sample_name *plain;
    uint64_t checksum;
    const struct sample_frame *frames;
    size_t frame_count;
    struct str text;
};

static bool has_key(const struct sample_name *name, const struct key *key) {
    if (name->checksum || key->checksum)
        return name->checksum == key->checksum && name->plain == key->plain;
    if (name->frame_count != key->frame_count)
        return false;
    for (size_t i = 0; i < key->frame_count; i++)
        if (name->frames[i].function != key->frames[i].function ||
            name->frames[i].location != key->frames[i].location)
            return false;
    return str_equal(name->text, key->text);
}

static bool spells_md5(struct str text, uint64_t *md5) {
    return text.size && (text.data[0] != '0' || text.size == 1) && parse_decimal(text, md5);
}

static bool fill_plain(struct name_pool *pool, struct arena *storage, const struct key *key,
                       struct sample_name *name) {
    size_t frame_bytes = key->frame_count * sizeof *key->frames;
    char *text = arena_copy(storage, key->text);
    struct sample_frame *frames = frame_bytes ? arena_allocate(storage, frame_bytes) : NULL;
    if (!text || (frame_bytes && !frames) || pool->count > INT32_MAX)
        return false;
    if (frames)
        memcpy(frames, key->frames, frame_bytes);
    *name = (struct sample_name){.text = {text, key->text.size},
                                 .id = pool->count++,
                                 .frame_count = (uint32_t)key->frame_count,
                                 .frames = frames,
                                 .plain = name};
    name->is_md5 = spells_md5(key->text, &name->md5);
    if (name->is_md5)
        pool->has_md5 = true;
    return true;
}

static struct sample_name *add(struct name_pool *pool, struct name_shard *shard,
                               const struct key *key, uint64_t hash) {
    const struct sample_name *plain = key->plain;
    struct sample_name *name = arena_allocate(&shard->storage, sizeof *name);
    if (!name || !vec_reserve(&shard->names, 1) || !table_reserve(&shard->index, 1) ||
        (!plain && !fill_plain(pool, &shard->storage, key, name)))
        return NULL;
    if (plain) {
        *name = (struct sample_name){plain->text,   plain->id,     plain->frame_count,
                                     plain->frames, plain,         key->checksum,
                                     plain->md5,    plain->is_md5, .first_input = NO_INPUT};
        pool->has_checksums = true;
    }
    table_insert(&shard->index, hash, (uint32_t)shard->names.count);
    return shard->names.items[shard->names.count++] = name;
}

static const struct sample_name *intern(struct name_pool *pool, const struct key *key,
                                        uint64_t hash) {
    struct name_shard *shard = &pool->shards[(hash >> 24) % NAME_SHARDS];
    const struct sample_name *name = NULL;
    pthread_mutex_lock(&shard->lock);
    TABLE_FOR (probe, &shard->index, hash) {
        if (has_key(shard->names.items[probe.id], key)) {
            name = shard->names.items[probe.id];
            break;
        }
    }
    if (!name)
        name = add(pool, shard, key, hash);
    pthread_mutex_unlock(&shard->lock);
    return name;
}

const struct sample_name *name_of_symbol(struct name_pool *pool, struct str text) {
    return intern(pool, &(struct key){.text = text}, hash_bytes(text.data, text.size));
}

const struct sample_name *name_of_md5(struct name_pool *pool, uint64_t md5) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, md5);
    return name_of_symbol(pool, str_from(digits));
}

const struct sample_name *name_of_context(struct name_pool *pool, const struct sample_frame *frames,
                                          size_t count) {
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = hash_word(hash_word(hash, frames[i].function->id), frames[i].location);
    return intern(pool, &(struct key){.frames = frames, .frame_count = count, .text = STR("")},
                  hash);
}

const struct sample_name *name_with_checksum(struct name_pool *pool, const struct sample_name *name,
                                             uint64_t checksum) {
    if (!name || !checksum)
        return name ? name->plain : NULL;
    // A function seldom has two checksums, so this spares nearly all locking.
    struct sample_name *plain = (struct sample_name *)name->plain;
    const struct sample_name *found = plain->latest;
    if (!found || found->checksum != checksum)
        plain->latest = found = intern(pool, &(struct key){plain, .checksum = checksum},
                                       hash_word(hash_word(1, plain->id), checksum));
    return found;
}

void name_met_in(const struct sample_name *name, uint32_t input) {
    _Atomic uint32_t *first = &((struct sample_name *)name)->first_input;
    for (uint32_t seen = *first; input < seen;)
        if (atomic_compare_exchange_weak(first, &seen, input))
            break;
}

const struct sample_name *name_like(struct name_pool *pool, const struct sample_name *name,
                                    const struct sample_name *model) {
    name = name_with_checksum(pool, name, model->checksum);
    if (name && name->checksum)
        name_met_in(name, model->first_input);
    return name;
}

static int compare_symbols(const struct sample_name *a, const struct sample_name *b) {
    if (a == b)
        return 0;
    if (a->is_md5 != b->is_md5)
        return a->is_md5 ? -1 : 1;
    return a->is_md5 ? COMPARE(a->md5, b->md5) : str_compare(a->text, b->text);
}

int name_compare(const struct sample_name *a, const struct sample_name *b) {
    if (!a->frame_count && !b->frame_count)
        return compare_symbols(a->plain, b->plain);
    for (size_t i = 0; i < MIN(a->frame_count, b->frame_count); i++) {
        int order = compare_symbols(a->frames[i].function, b->frames[i].function);
        if (order || (order = COMPARE(a->frames[i].location, b->frames[i].location)))
            return order;
    }
    return COMPARE(a->frame_count, b->frame_count);
}

void name_put(struct buffer *out, const struct sample_name *name) {
    for (size_t i = 0; i + 1 < name->frame_count; i++) {
        buffer_put(out, name->frames[i].function->text);
        buffer_put_char(out, ':');
        location_put(out, name->frames[i].location);
        buffer_put(out, STR(" @ "));
    }
    buffer_put(out, name_leaf(name)->text);
}

struct str name_spell(const struct sample_name *name, struct buffer *scratch) {
    scratch->size = 0;
    name_put(scratch, name);
    buffer_put_char(scratch, '\0');
    return scratch->failed ? STR("") : (struct str){scratch->data, scratch->size - 1};
}
