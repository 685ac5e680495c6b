#include "formats/instr/indexed/known_span.h"

#include "formats/instr/indexed/fingerprint.h"
#include "formats/instr/indexed/format.h"

struct stretch {
    struct cached cached;
    uint32_t version;
    struct indexed_place from, to;
    size_t records;
    VEC(uint32_t) counters;         // their offsets within the stretch
    struct fingerprint fingerprint; // of its bytes, with the counters set to zero
    run_vec runs;
};

static void destroy(struct cached *cached) {
    struct stretch *stretch = (struct stretch *)cached;
    vec_free(&stretch->counters);
    vec_free(&stretch->runs);
    free(stretch);
}

static struct stretch *create(void) {
    struct stretch *stretch = calloc(1, sizeof *stretch);
    if (stretch)
        stretch->cached.destroy = destroy;
    return stretch;
}

static void release(struct stretches *stretches, struct reader *reader) {
    cache_release(reader->options.cache, (struct cached *)stretches->current);
    stretches->current = NULL;
}

// Lists the current stretch, unless one is there already, and says whether one was.
static bool offer(struct stretches *stretches, struct reader *reader, uint64_t offset) {
    struct cache *cache = reader->options.cache;
    struct stretch *stretch = stretches->current;
    struct cached *listed = cache_acquire(
        cache, cache_key(hash_word(stretches->file_key, offset), CACHED_STRETCH), &stretch->cached);
    if (listed != &stretch->cached) {
        cache_release(cache, listed);
        return true;
    }
    cache_charge(cache, listed,
                 sizeof *stretch + vec_bytes(&stretch->counters) + vec_bytes(&stretch->runs));
    return false;
}

// An empty stretch at offset 0 marks the sizes of a file as seen.
void stretches_start(struct stretches *stretches, struct reader *reader, uint64_t payload_end,
                     uint64_t names) {
    release(stretches, reader);
    stretches->payload_end = payload_end;
    stretches->file_key = hash_word(hash_word(reader->version_word, payload_end), names);
    stretches->current = reader->options.cache && reader->options.bind ? create() : NULL;
    stretches->is_repeat = stretches->current && offer(stretches, reader, 0);
}

// Gives the fingerprint of the source's bytes where the current stretch would lie. `counts` may be
// NULL; `any` gets the OR of them all.
static bool examine(struct stretches *stretches, struct source *source, uint64_t *counts,
                    uint64_t *any, struct fingerprint *fingerprint, struct error *error) {
    const struct stretch *stretch = stretches->current;
    size_t size = (size_t)(stretch->to.offset - stretch->from.offset);
    char *copy;
    if (!source_draft(source, stretch->from.offset, size, &stretches->scratch, &copy, error))
        return false;
    const uint32_t *offsets = stretch->counters.items;
    uint64_t all = 0;
    for (size_t i = 0, count = stretch->counters.count; i < count; i++) {
        uint64_t value = load_le64(copy + offsets[i]);
        store_le64(copy + offsets[i], 0);
        all |= value;
        if (counts)
            counts[i] = value;
    }
    *any = all;
    *fingerprint = fingerprint_of(copy, size);
    return true;
}

static bool same_place(struct indexed_place a, struct indexed_place b) {
    return a.offset == b.offset && a.names_left == b.names_left && a.chain_left == b.chain_left;
}

bool stretch_take(struct stretches *stretches, struct reader *reader, struct indexed_place *place,
                  struct batch *batch, struct payload *payload, struct error *error) {
    release(stretches, reader);
    if (!stretches->is_repeat)
        return true;
    uint64_t key = cache_key(hash_word(stretches->file_key, place->offset), CACHED_STRETCH);
    const struct stretch *stretch = stretches->current =
        (struct stretch *)cache_acquire(reader->options.cache, key, NULL);
    if (!stretch || stretch->version != reader->facts.version ||
        !same_place(stretch->from, *place) || stretch->to.offset > stretches->payload_end)
        return true;
    uint64_t any;
    struct fingerprint fingerprint;
    if (!vec_reserve(&payload->counts, stretch->counters.count))
        return fail_memory(error);
    if (!examine(stretches, reader->source, payload->counts.items + payload->counts.count, &any,
                 &fingerprint, error))
        return false;
    // A pseudo count changes a function's shape.
    if (any > COUNT_LIMIT || !fingerprint_equal(fingerprint, stretch->fingerprint))
        return true;
    payload->counts.count += stretch->counters.count;
    *place = stretch->to;
    *batch = (struct batch){.count = stretch->records, .runs = &stretch->runs};
    return true;
}

static bool is_plain(const struct batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const struct shape *shape = &batch->functions[i].shape;
        if (shape->is_pseudo || shape->bitmap_size || shape_sites(shape))
            return false;
    }
    return true;
}

// False if there is no memory.
static bool find_counters(struct stretch *stretch, const struct batch *batch, const char *bytes) {
    size_t at = 0;
    for (const struct function *function = batch->functions;
         function < batch->functions + batch->count; function++) {
        // A name's first record follows it, and each further one the record before.
        if (function == batch->functions || function->name != function[-1].name)
            at = (size_t)(function->name - bytes) + function->name_size;
        for (size_t i = 0; i < function->shape.counters; i++)
            if (!vec_push(&stretch->counters, (uint32_t)(at + INDEXED_RECORD_HEADER_SIZE + 8 * i)))
                return false;
        at += (size_t)indexed_record_size(stretch->version, function->shape.counters, 0);
        at += load_le32(bytes + at); // the value blob
    }
    return true;
}

bool stretch_learn(struct stretches *stretches, struct reader *reader, struct indexed_place from,
                   struct indexed_place to, struct batch *batch, struct error *error) {
    if (!stretches->is_repeat || stretches->current || reader->facts.version < INDEXED_VALUES ||
        to.offset - from.offset > SOURCE_WINDOW || !is_plain(batch))
        return true;
    struct stretch *stretch = stretches->current = create();
    if (!stretch)
        return fail_memory(error);
    stretch->version = reader->facts.version;
    stretch->from = from;
    stretch->to = to;
    stretch->records = batch->count;
    // The batch was parsed from the window, which has not moved since.
    const char *bytes = reader->source->window.data + (from.offset - reader->source->window_offset);
    uint64_t any;
    if (!find_counters(stretch, batch, bytes))
        return fail_memory(error);
    if (!examine(stretches, reader->source, NULL, &any, &stretch->fingerprint, error) ||
        !reader->options.bind(reader->options.bind_argument, batch, &stretch->runs, error))
        return false;
    batch->runs = &stretch->runs;
    offer(stretches, reader, from.offset);
    return true;
}

void stretches_free(struct stretches *stretches, struct reader *reader) {
    release(stretches, reader);
    buffer_free(&stretches->scratch);
}
