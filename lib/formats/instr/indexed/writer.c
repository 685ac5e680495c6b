// Sizes first, bytes second: with every offset known, the file is written from front to back, also
// into a pipe, while all threads format the pieces to come.
#include "formats/instr/indexed/chain_order.h"
#include "formats/instr/indexed/format.h"
#include "formats/instr/name_blocks.h"
#include "formats/instr/summary.h"
#include "formats/instr/value_blob.h"
#include "formats/instr/writers.h"
#include "profile/build_ids.h"

enum {
    SUMMARY_FIELDS = 6,
    PIECE_BYTES = 256 << 10,
    BUCKETS_PER_TASK = 16384,
    PREFETCH_DISTANCE = 16,
};

struct writer {
    const struct instr_profile *profile;
    uint32_t version;
    unsigned value_kinds;
    uint64_t flags;

    pthread_mutex_t lock;              // guards the summaries
    struct instr_summary summaries[2]; // of ordinary and of context-sensitive records
    uint64_t *item_sizes;              // by name
    struct chain_order order;
    // Where each bucket starts, and then where the last ends: at first within its task's buckets,
    // and then within the payload.
    uint64_t *bucket_starts, *task_starts;
    uint64_t payload_offset;
    VEC(size_t) piece_starts; // the first bucket of each piece, and then the number of buckets
};

static uint64_t record_size(const struct writer *writer, const struct record *record) {
    const struct shape *shape = &record->function->shape;
    uint64_t size = indexed_record_size(writer->version, shape->counters, shape->bitmap_size);
    return size + (shape_sites(shape) ? value_blob_size(record, writer->value_kinds)
                                      : VALUE_BLOB_HEADER_SIZE);
}

static char *write_record(const struct writer *writer, const struct record *record, char *at) {
    const struct shape *shape = &record->function->shape;
    at = store_le64(store_le64(at, record->function->hash), shape->counters);
    for (size_t i = 0; i < shape->counters; i++)
        at = store_le64(at, record->counts[i]);
    if (writer->version >= INDEXED_BITMAPS)
        at = store_le64(at, shape->bitmap_size);
    if (writer->version >= INDEXED_PACKED_BITMAPS) {
        for (size_t i = 0; i < round_up_8(shape->bitmap_size); i++)
            *at++ = (char)(i < shape->bitmap_size ? record->bitmap[i] : 0);
        at = store_le64(at, 0); // no GPU uniformity data
    } else if (writer->version >= INDEXED_BITMAPS) {
        for (size_t i = 0; i < shape->bitmap_size; i++)
            at = store_le64(at, record->bitmap[i]);
    }
    return shape_sites(shape) ? value_blob_write(record, writer->value_kinds, at)
                              : store_le64(at, VALUE_BLOB_HEADER_SIZE);
}

static bool measure_names(void *argument, size_t task, struct error *error) {
    (void)error;
    struct writer *writer = argument;
    const struct instr_profile *profile = writer->profile;
    struct instr_summary summaries[2] = {{0}};
    for (size_t i = task * NAMES_PER_TASK; i < name_task_end(task, profile->name_count); i++) {
        uint32_t first = profile->names[i];
        uint64_t size = INDEXED_ITEM_HEADER_SIZE + profile->slots[first].function.name_size;
        NAME_RECORDS_FOR (id, profile, first) {
            struct record record = instr_profile_record(profile, id);
            size += record_size(writer, &record);
            instr_summary_add(&summaries[!!(record.function->hash & HASH_CONTEXT_SENSITIVE)],
                              &record);
        }
        writer->item_sizes[i] = size;
    }
    pthread_mutex_lock(&writer->lock);
    for (int i = 0; i < 2; i++) {
        instr_summary_absorb(&writer->summaries[i], &summaries[i]);
        histogram_free(&summaries[i].histogram);
    }
    pthread_mutex_unlock(&writer->lock);
    return true;
}

static size_t chain_start(const struct writer *writer, size_t bucket) {
    return bucket ? writer->order.bucket_ends[bucket - 1] : 0;
}

static size_t bucket_task_end(const struct writer *writer, size_t task) {
    return MIN((task + 1) * BUCKETS_PER_TASK, writer->order.bucket_count);
}

static bool measure_buckets(void *argument, size_t task, struct error *error) {
    (void)error;
    struct writer *writer = argument;
    uint64_t size = 0;
    size_t at = chain_start(writer, task * BUCKETS_PER_TASK);
    for (size_t bucket = task * BUCKETS_PER_TASK; bucket < bucket_task_end(writer, task);
         bucket++) {
        writer->bucket_starts[bucket] = size;
        size += at < writer->order.bucket_ends[bucket] ? INDEXED_CHAIN_HEADER_SIZE : 0;
        for (; at < writer->order.bucket_ends[bucket]; at++)
            size += writer->item_sizes[writer->order.names[at]];
    }
    writer->task_starts[task] = size;
    return true;
}

static bool place_buckets(struct writer *writer, struct pool *pool, struct error *error) {
    size_t buckets = writer->order.bucket_count;
    size_t tasks = (buckets + BUCKETS_PER_TASK - 1) / BUCKETS_PER_TASK;
    writer->bucket_starts = array_allocate(buckets + 1, sizeof *writer->bucket_starts);
    writer->task_starts = array_allocate(tasks, sizeof *writer->task_starts);
    if (!writer->bucket_starts || !writer->task_starts || !vec_push(&writer->piece_starts, 0))
        return fail_memory(error);
    if (!pool_run(pool, tasks, measure_buckets, writer, error))
        return false;
    uint64_t base = 0, piece = 0;
    for (size_t task = 0; task < tasks; base += writer->task_starts[task++]) {
        for (size_t bucket = task * BUCKETS_PER_TASK; bucket < bucket_task_end(writer, task);
             bucket++) {
            uint64_t start = writer->bucket_starts[bucket] += base;
            if (start - piece < PIECE_BYTES)
                continue;
            piece = start;
            if (!vec_push(&writer->piece_starts, bucket))
                return fail_memory(error);
        }
    }
    writer->bucket_starts[buckets] = base;
    return vec_push(&writer->piece_starts, buckets) || fail_memory(error);
}

// Names are visited in the order of their hashes, so every step is a cache miss unless asked early.
PREFETCHER prefetch_names(const struct writer *writer, size_t at) {
    const struct instr_profile *profile = writer->profile;
    const uint32_t *names = writer->order.names + at;
    if (at + 3 * (size_t)PREFETCH_DISTANCE >= profile->name_count)
        return;
    __builtin_prefetch(&profile->names[names[3 * (size_t)PREFETCH_DISTANCE]]);
    instr_profile_prefetch_slot(profile, profile->names[names[2 * (size_t)PREFETCH_DISTANCE]]);
    instr_profile_prefetch_content(profile, profile->names[names[PREFETCH_DISTANCE]]);
}

static char *write_item(const struct writer *writer, uint32_t first, char *at) {
    const struct function *function = &writer->profile->slots[first].function;
    char *size_field = store_le64(store_le64(at, function->name_hash), function->name_size);
    memcpy(size_field + 8, function->name, function->name_size);
    char *data = at = size_field + 8 + function->name_size;
    NAME_RECORDS_FOR (id, writer->profile, first) {
        struct record record = instr_profile_record(writer->profile, id);
        at = write_record(writer, &record, at);
    }
    store_le64(size_field, (uint64_t)(at - data));
    return at;
}

static bool fill_payload(void *argument, size_t piece, struct buffer *out, struct error *error) {
    const struct writer *writer = argument;
    size_t first = writer->piece_starts.items[piece], end = writer->piece_starts.items[piece + 1];
    uint64_t size = writer->bucket_starts[end] - writer->bucket_starts[first];
    char *at = buffer_room(out, size + 1);
    if (!at)
        return fail_memory(error);
    for (size_t bucket = first, name = chain_start(writer, first); bucket < end; bucket++) {
        size_t length = writer->order.bucket_ends[bucket] - name;
        if (length)
            at = store_le16(at, (uint16_t)length);
        for (; length; length--, name++) {
            prefetch_names(writer, name);
            at = write_item(writer, writer->profile->names[writer->order.names[name]], at);
        }
    }
    out->size += (size_t)size;
    return true;
}

static bool fill_bucket_table(void *argument, size_t task, struct buffer *out,
                              struct error *error) {
    const struct writer *writer = argument;
    const uint64_t *starts = writer->bucket_starts;
    size_t first = task * BUCKETS_PER_TASK, end = bucket_task_end(writer, task);
    if (task == 0) {
        buffer_put_repeated(out, 0,
                            -(writer->payload_offset + starts[writer->order.bucket_count]) % 8);
        buffer_put_le64(out, writer->order.bucket_count);
        buffer_put_le64(out, writer->profile->name_count);
    }
    char *at = buffer_room(out, 8 * (end - first));
    if (!at)
        return fail_memory(error);
    for (size_t bucket = first; bucket < end; bucket++)
        at = store_le64(
            at, starts[bucket] == starts[bucket + 1] ? 0 : writer->payload_offset + starts[bucket]);
    out->size += 8 * (end - first);
    return true;
}

static void put_summary(struct instr_summary *summary, struct buffer *out) {
    struct cutoff_row rows[DEFAULT_CUTOFF_COUNT];
    if (!histogram_cut(&summary->histogram, summary->total, DEFAULT_CUTOFFS, DEFAULT_CUTOFF_COUNT,
                       rows)) {
        out->failed = true;
        return;
    }
    const uint64_t words[] = {
        SUMMARY_FIELDS,           DEFAULT_CUTOFF_COUNT,
        summary->functions,       summary->counters,
        summary->max_first_count, MAX(summary->max_first_count, summary->max_other_count),
        summary->max_other_count, summary->total};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        buffer_put_le64(out, words[i]);
    for (size_t i = 0; i < DEFAULT_CUTOFF_COUNT; i++) {
        buffer_put_le64(out, rows[i].cutoff);
        buffer_put_le64(out, rows[i].min_count);
        buffer_put_le64(out, rows[i].counters);
    }
}

// Appends a section that opens with its size: a set's strings in ascending order.
static void put_sorted_section(const struct strset *set,
                               void (*put)(const struct str *, size_t, struct buffer *),
                               struct buffer *out) {
    struct str *sorted = strset_sorted(set);
    struct buffer section = {0};
    if (sorted && set->strings.count)
        put(sorted, set->strings.count, &section);
    buffer_put_le64(out, section.size);
    buffer_put(out, buffer_str(&section));
    buffer_put_repeated(out, 0, -section.size % 8);
    out->failed |= !sorted || section.failed;
    buffer_free(&section);
    free(sorted);
}

static void put_binary_ids(const struct str *ids, size_t count, struct buffer *out) {
    for (size_t i = 0; i < count; i++)
        build_ids_put(out, ids[i]);
}

static void put_traces(const struct traces *traces, struct buffer *out) {
    buffer_put_le64(out, traces->list.count);
    buffer_put_le64(out, traces->seen);
    VEC_FOR (trace, &traces->list) {
        buffer_put_le64(out, trace->weight);
        buffer_put_le64(out, trace->length);
        for (size_t i = 0; i < trace->length; i++)
            buffer_put_le64(out, trace->name_hashes[i]);
    }
}

// Everything but the payload and the bucket table, which lie between the two.
static void put_ends(struct writer *writer, struct buffer *head, struct buffer *tail) {
    const struct instr_profile *profile = writer->profile;
    size_t words = indexed_header_words(writer->version);
    buffer_put_repeated(head, 0, 8 * words);
    for (int i = 0; i < (writer->flags & FLAG_CONTEXT_SENSITIVE ? 2 : 1); i++)
        put_summary(&writer->summaries[i], head);
    writer->payload_offset = head->size;

    uint64_t header[INDEXED_MAX_WORDS] = {INDEXED_MAGIC, writer->flags | writer->version};
    uint64_t buckets = writer->order.bucket_count;
    header[WORD_BUCKETS] = round_up_8(head->size + writer->bucket_starts[buckets]);
    uint64_t tail_offset = header[WORD_BINARY_IDS] = header[WORD_BUCKETS] + 16 + 8 * buckets;
    if (writer->version >= INDEXED_BINARY_IDS)
        put_sorted_section(profile->build_ids, put_binary_ids, tail);
    header[WORD_VTABLES] = tail_offset + tail->size;
    if (writer->version >= INDEXED_VTABLES)
        put_sorted_section(profile->vtable_names, name_block_write, tail);
    if (writer->flags & FLAG_TEMPORAL) {
        header[WORD_TRACES] = tail_offset + tail->size;
        put_traces(profile->traces, tail);
    }
    for (size_t i = 0; !head->failed && i < words; i++)
        store_le64(head->data + 8 * i, header[i]);
}

static bool write_all(struct writer *writer, struct pool *pool, struct output *output,
                      struct error *error) {
    struct buffer head = {0}, tail = {0};
    put_ends(writer, &head, &tail);
    size_t table_pieces = (writer->order.bucket_count + BUCKETS_PER_TASK - 1) / BUCKETS_PER_TASK;
    bool ok = (!tail.failed || fail_memory(error)) && output_flush(output, &head, error) &&
              output_write_pieces(output, pool, writer->piece_starts.count - 1, fill_payload,
                                  writer, error) &&
              output_write_pieces(output, pool, table_pieces, fill_bucket_table, writer, error) &&
              output_flush(output, &tail, error);
    buffer_free(&head);
    buffer_free(&tail);
    return ok;
}

bool indexed_write(const struct instr_profile *profile, uint32_t version, struct pool *pool,
                   struct output *output, struct error *error) {
    struct writer writer = {
        .profile = profile,
        .version = version,
        .value_kinds = version >= INDEXED_VTABLES ? VALUE_KINDS : VALUE_VTABLE,
        .flags = version >= INDEXED_TRACES ? profile->flags : profile->flags & ~FLAG_TEMPORAL,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .item_sizes = array_allocate(profile->name_count, sizeof *writer.item_sizes),
    };
    bool ok = (writer.item_sizes || fail_memory(error)) &&
              pool_run(pool, name_tasks(profile->name_count), measure_names, &writer, error) &&
              chain_order_make(&writer.order, profile, pool, error) &&
              place_buckets(&writer, pool, error) && write_all(&writer, pool, output, error);
    for (int i = 0; i < 2; i++)
        histogram_free(&writer.summaries[i].histogram);
    free(writer.item_sizes);
    chain_order_free(&writer.order);
    free(writer.bucket_starts);
    free(writer.task_starts);
    vec_free(&writer.piece_starts);
    pthread_mutex_destroy(&writer.lock);
    return ok;
}
