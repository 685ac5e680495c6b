#include "formats/instr/indexed/known_span.h"

#include "formats/instr/indexed/fingerprint.h"
#include "formats/instr/indexed/format.h"

struct known_span {
    struct cached cached;
    uint32_t version;
    struct indexed_place from, to;
    size_t records;
    VEC(uint32_t) counters;         // their offsets within the span
    struct fingerprint fingerprint; // of its bytes, with the counters set to zero
    run_vec runs;
};

static void destroy(struct cached *cached) {
    struct known_span *span = (struct known_span *)cached;
    vec_free(&span->counters);
    vec_free(&span->runs);
    free(span);
}

static struct known_span *create(void) {
    struct known_span *span = calloc(1, sizeof *span);
    if (span)
        span->cached.destroy = destroy;
    return span;
}

static void release(struct known_spans *spans, struct instr_reader *reader) {
    cache_release(reader->options.cache, (struct cached *)spans->current);
    spans->current = NULL;
}

// Lists the current span, unless one is there already, and says whether one was.
static bool offer(struct known_spans *spans, struct instr_reader *reader, uint64_t offset) {
    struct cache *cache = reader->options.cache;
    struct known_span *span = spans->current;
    struct cached *listed = cache_acquire(
        cache, cache_key(hash_word(spans->file_key, offset), CACHED_SPAN), &span->cached);
    if (listed != &span->cached) {
        cache_release(cache, listed);
        return true;
    }
    cache_charge(cache, listed, sizeof *span + vec_bytes(&span->counters) + vec_bytes(&span->runs));
    return false;
}

// An empty span at offset 0 marks the sizes of a file as seen.
void known_spans_start(struct known_spans *spans, struct instr_reader *reader, uint64_t payload_end,
                       uint64_t names) {
    release(spans, reader);
    spans->payload_end = payload_end;
    spans->file_key = hash_word(hash_word(reader->version_word, payload_end), names);
    spans->current = reader->options.cache && reader->options.bind ? create() : NULL;
    spans->is_repeat = spans->current && offer(spans, reader, 0);
}

// Gives the fingerprint of the source's bytes where the current span would lie. `counts` may be
// NULL; `any` gets the OR of them all.
static bool examine(struct known_spans *spans, struct source *source, uint64_t *counts,
                    uint64_t *any, struct fingerprint *fingerprint, struct error *error) {
    const struct known_span *span = spans->current;
    size_t size = (size_t)(span->to.offset - span->from.offset);
    char *copy;
    if (!source_draft(source, span->from.offset, size, &spans->scratch, &copy, error))
        return false;
    const uint32_t *offsets = span->counters.items;
    uint64_t all = 0;
    for (size_t i = 0, count = span->counters.count; i < count; i++) {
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

bool known_span_take(struct known_spans *spans, struct instr_reader *reader,
                     struct indexed_place *place, struct batch *batch, struct payload *payload,
                     struct error *error) {
    release(spans, reader);
    if (!spans->is_repeat)
        return true;
    uint64_t key = cache_key(hash_word(spans->file_key, place->offset), CACHED_SPAN);
    const struct known_span *span = spans->current =
        (struct known_span *)cache_acquire(reader->options.cache, key, NULL);
    if (!span || span->version != reader->facts.version || !same_place(span->from, *place) ||
        span->to.offset > spans->payload_end)
        return true;
    uint64_t any;
    struct fingerprint fingerprint;
    if (!vec_reserve(&payload->counts, span->counters.count))
        return fail_memory(error);
    if (!examine(spans, reader->source, payload->counts.items + payload->counts.count, &any,
                 &fingerprint, error))
        return false;
    // A pseudo count changes a function's shape.
    if (any > COUNT_LIMIT || !fingerprint_equal(fingerprint, span->fingerprint))
        return true;
    payload->counts.count += span->counters.count;
    reader->stats.span_reuses++;
    *place = span->to;
    *batch = (struct batch){.count = span->records, .runs = &span->runs};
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
static bool find_counters(struct known_span *span, const struct batch *batch, const char *bytes) {
    size_t at = 0;
    for (const struct function *function = batch->functions;
         function < batch->functions + batch->count; function++) {
        // A name's first record follows it, and each further one the record before.
        if (function == batch->functions || function->name != function[-1].name)
            at = (size_t)(function->name - bytes) + function->name_size;
        for (size_t i = 0; i < function->shape.counters; i++)
            if (!vec_push(&span->counters, (uint32_t)(at + INDEXED_RECORD_HEADER_SIZE + 8 * i)))
                return false;
        at += (size_t)indexed_record_size(span->version, function->shape.counters, 0);
        at += load_le32(bytes + at); // the value blob
    }
    return true;
}

bool known_span_learn(struct known_spans *spans, struct instr_reader *reader,
                      struct indexed_place from, struct indexed_place to, struct batch *batch,
                      struct error *error) {
    if (!spans->is_repeat || spans->current || reader->facts.version < INDEXED_VALUES ||
        to.offset - from.offset > SOURCE_WINDOW || !is_plain(batch))
        return true;
    struct known_span *span = spans->current = create();
    if (!span)
        return fail_memory(error);
    span->version = reader->facts.version;
    span->from = from;
    span->to = to;
    span->records = batch->count;
    // The batch was parsed from the window, which has not moved since.
    const char *bytes = reader->source->window.data + (from.offset - reader->source->window_offset);
    uint64_t any;
    if (!find_counters(span, batch, bytes))
        return fail_memory(error);
    if (!examine(spans, reader->source, NULL, &any, &span->fingerprint, error) ||
        !reader->options.bind(reader->options.bind_argument, batch, &span->runs, error))
        return false;
    batch->runs = &span->runs;
    offer(spans, reader, from.offset);
    return true;
}

void known_spans_free(struct known_spans *spans, struct instr_reader *reader) {
    release(spans, reader);
    buffer_free(&spans->scratch);
}
