// Walks the payload of an indexed profile from front to back. The buckets are not needed for that.
#include "formats/instr/reader.h"
#include "base/cursor.h"
#include "formats/instr/build_id_section.h"
#include "formats/instr/error_texts.h"
#include "formats/instr/indexed/format.h"
#include "formats/instr/indexed/known_span.h"
#include "formats/instr/name_blocks.h"
#include "formats/instr/reader_format.h"
#include "formats/instr/value_blob.h"

#include <inttypes.h>

// Few enough that a batch is still in the nearest caches when it is used.
enum { BATCH_SIZE = 512 };
// Most functions have no more counters than this, and a copy of a fixed size needs no branch.
enum { FEW_COUNTERS = 8 };
enum { SMALLEST_ITEM = INDEXED_ITEM_HEADER_SIZE + 1 + 16 };

struct indexed_state {
    uint64_t header[INDEXED_MAX_WORDS];
    struct indexed_place place;
    struct known_spans spans;
    uint64_t end; // of the last section that was read
    bool ended;
};

static bool read_words(struct source *source, uint64_t offset, size_t count, uint64_t *words,
                       struct error *error) {
    if (!source_copy(source, offset, count * sizeof *words, words, error))
        return false;
    for (size_t i = 0; i < count; i++)
        words[i] = load_le64(&words[i]);
    return true;
}

// Whether `count` items of `width` bytes fit between `offset` and `end`.
static bool fits(uint64_t offset, uint64_t count, uint64_t width, uint64_t end) {
    return offset <= end && count <= (end - offset) / width;
}

static bool skip_summary(struct instr_reader *reader, struct error *error) {
    struct indexed_state *state = reader->state;
    uint64_t sizes[2];
    if (!read_words(reader->source, state->place.offset, 2, sizes, error))
        return false;
    uint64_t words = saturating_add(sizes[0], saturating_multiply(sizes[1], 3));
    if (!fits(state->place.offset + sizeof sizes, words, 8, reader->source->size))
        return fail_at_offset(error, state->place.offset,
                              TRUNCATED "the summary overruns the file");
    state->place.offset += sizeof sizes + 8 * words;
    return true;
}

static bool read_bucket_sizes(struct instr_reader *reader, struct error *error) {
    struct indexed_state *state = reader->state;
    uint64_t table = state->header[WORD_BUCKETS], sizes[2];
    if (table < state->place.offset || table % 8)
        return fail_at_offset(error, 8 * (uint64_t)WORD_BUCKETS,
                              BAD_HEADER "the bucket table is misplaced");
    if (!read_words(reader->source, table, 2, sizes, error))
        return false;
    if (!fits(table + sizeof sizes, sizes[0], 8, reader->source->size))
        return fail_at_offset(error, table, TRUNCATED "the bucket table overruns the file");
    state->end = table + sizeof sizes + 8 * sizes[0];
    state->place.names_left = sizes[1];
    if (fits(state->place.offset, sizes[1], SMALLEST_ITEM, table))
        reader->stated_functions = sizes[1];
    known_spans_start(&state->spans, reader, table, sizes[1]);
    return true;
}

static bool indexed_open(struct instr_reader *reader, struct error *error) {
    struct indexed_state *state = reader->state;
    *state = (struct indexed_state){.spans = state->spans};
    if (!read_words(reader->source, 0, WORD_VERSION + 1, state->header, error) ||
        !instr_reader_note_header(reader, state->header[WORD_VERSION], error))
        return false;
    uint32_t version = reader->facts.version;
    if (version < 1 || version > INDEXED_NEWEST)
        return fail(error, ERROR_UNSUPPORTED,
                    "unsupported instrumentation profile format version: it is indexed version "
                    "%" PRIu32 ", and the newest supported is %d (at offset 8)",
                    version, INDEXED_NEWEST);
    unsigned words = indexed_header_words(version);
    if (!read_words(reader->source, 0, words, state->header, error))
        return false;
    if (state->header[WORD_HASH_TYPE])
        return fail_at_offset(error, 8 * (uint64_t)WORD_HASH_TYPE,
                              "unsupported instrumentation profile hash type");
    state->place.offset = 8 * (uint64_t)words;
    if (version >= INDEXED_SUMMARY)
        for (int left = reader->traits.flags & FLAG_CONTEXT_SENSITIVE ? 2 : 1; left; left--)
            if (!skip_summary(reader, error))
                return false;
    return read_bucket_sizes(reader, error);
}

static inline bool read_bitmap(struct cursor *data, uint32_t version, uint64_t offset,
                               struct shape *shape, struct payload *payload, struct error *error) {
    uint64_t size = cursor_u64(data);
    if (size) {
        size_t stride = version >= INDEXED_PACKED_BITMAPS ? 1 : 8;
        const char *bytes = cursor_take(data, size, stride);
        if (!bytes || size > UINT32_MAX)
            return fail_at_offset(error, offset, MALFORMED "a bitmap overruns its record");
        cursor_take(data, -(size * stride) % 8, 1);
        if (!vec_reserve(&payload->bitmaps, size))
            return fail_memory(error);
        for (size_t i = 0; i < size; i++)
            payload->bitmaps.items[payload->bitmaps.count++] = (uint8_t)bytes[i * stride];
        shape->bitmap_size = (uint32_t)size;
    }
    if (version >= INDEXED_PACKED_BITMAPS && cursor_u64(data))
        return fail(error, ERROR_UNSUPPORTED, GPU_UNIFORMITY " (at offset %" PRIu64 ")", offset);
    return true;
}

// `data_offset` is where the cursor's bytes lie in the file. `readable` of them are in the window.
static inline bool read_record(struct cursor *data, uint32_t version, uint64_t data_offset,
                               size_t readable, struct function *function, struct payload *payload,
                               struct error *error) {
    uint64_t offset = data_offset + data->pos;
    function->hash = cursor_u64(data);
    uint64_t counters = version >= INDEXED_COUNTER_COUNT ? cursor_u64(data) : cursor_left(data) / 8;
    const char *words = cursor_take(data, counters, 8);
    if (!words || counters > UINT32_MAX)
        return fail_at_offset(error, offset, MALFORMED "counters overrun their record");
    if (!counters)
        return fail_at_offset(error, offset, MALFORMED "number of counters is zero");
    function->shape = (struct shape){.counters = (uint32_t)counters};
    count_vec *counts = payload_counts_for(payload, &function->shape, load_le64(words));
    if (!vec_reserve(counts, counters + FEW_COUNTERS))
        return fail_memory(error);
    uint64_t *to = counts->items + counts->count;
    counts->count += (size_t)counters;
    if (counters <= FEW_COUNTERS && readable - data->pos >= 8 * FEW_COUNTERS)
        memcpy(to, words, 8 * FEW_COUNTERS);
    else
        memcpy(to, words, 8 * (size_t)counters);
    for (size_t i = 0; HOST_IS_BIG_ENDIAN && i < counters; i++)
        to[i] = load_le64(&to[i]);

    if (version >= INDEXED_BITMAPS &&
        !read_bitmap(data, version, offset, &function->shape, payload, error))
        return false;
    if (version < INDEXED_VALUES)
        return true;
    struct str rest = {data->data + data->pos, cursor_left(data)};
    size_t size = VALUE_BLOB_HEADER_SIZE;
    bool is_empty = rest.size >= size && load_le64(rest.data) == size;
    if (!is_empty && !value_blob_read(rest, data->swap, data_offset + data->pos, NULL, payload,
                                      function->shape.sites, &size, error))
        return false;
    data->pos += size;
    return true;
}

// `item` is whole, and lies at `offset`. The window holds `readable` bytes from there on.
static inline bool read_item(struct instr_reader *reader, struct str item, uint64_t offset,
                             size_t readable, struct payload *payload, struct error *error) {
    uint64_t name_size = load_le64(item.data + 8);
    if (!name_size || name_size > UINT32_MAX)
        return fail_at_offset(error, offset, MALFORMED "function name is empty or too long");
    struct cursor data = cursor_little_endian(item);
    data.pos = INDEXED_ITEM_HEADER_SIZE + (size_t)name_size;
    do {
        if (!vec_reserve(&reader->functions, 1))
            return fail_memory(error);
        struct function *function = &reader->functions.items[reader->functions.count++];
        function->name = item.data + INDEXED_ITEM_HEADER_SIZE;
        function->name_size = (uint32_t)name_size;
        function->name_hash = load_le64(item.data);
        if (!read_record(&data, reader->facts.version, offset, readable, function, payload, error))
            return false;
    } while (data.pos < data.size);
    return true;
}

// The size of the item that opens `bytes`, or as much as must be at hand to learn it.
static inline uint64_t item_size(struct str bytes, size_t lead) {
    size_t header = lead + INDEXED_ITEM_HEADER_SIZE;
    if (bytes.size < header)
        return header;
    return saturating_add(header, saturating_add(load_le64(bytes.data + lead + 8),
                                                 load_le64(bytes.data + lead + 16)));
}

// Stops early rather than move the window, which the batch's names point into.
static bool read_items(struct instr_reader *reader, struct payload *payload, struct error *error) {
    struct indexed_state *state = reader->state;
    struct str view = STR("");
    while (state->place.names_left && reader->functions.count < BATCH_SIZE) {
        size_t lead = (size_t)INDEXED_CHAIN_HEADER_SIZE * !state->place.chain_left;
        uint64_t size = item_size(view, lead);
        if (size > state->header[WORD_BUCKETS] - state->place.offset)
            return fail_at_offset(error, state->place.offset,
                                  MALFORMED "a function overruns the payload");
        if (size > view.size) {
            if (reader->functions.count)
                break;
            if (!source_view(reader->source, state->place.offset, size, &view, error))
                return false;
            continue;
        }
        // Without a branch: chains are so short that their ends cannot be predicted.
        state->place.chain_left |= load_le16(view.data) & -(uint32_t)(lead > 0);
        if (!state->place.chain_left)
            return fail_at_offset(error, state->place.offset,
                                  MALFORMED "a bucket has no functions");
        struct str item = {view.data + lead, (size_t)size - lead};
        if (!read_item(reader, item, state->place.offset + lead, view.size - lead, payload, error))
            return false;
        view = str_skip(view, (size_t)size);
        state->place.offset += size;
        state->place.chain_left--;
        state->place.names_left--;
    }
    return true;
}

// A section that opens with its size, and is padded to a multiple of 8.
static bool view_section(struct instr_reader *reader, uint64_t offset, struct str *section,
                         struct error *error) {
    struct indexed_state *state = reader->state;
    struct source *source = reader->source;
    uint64_t size;
    if (!read_words(source, offset, 1, &size, error) ||
        !source_view(source, offset + 8, MAX(size, round_up_8(size)), section, error))
        return false;
    section->size = (size_t)size;
    state->end = MAX(state->end, offset + 8 + round_up_8(size));
    return true;
}

static bool read_traces(struct instr_reader *reader, uint64_t offset, struct error *error) {
    struct indexed_state *state = reader->state;
    uint64_t sizes[2], head[2];
    if (!read_words(reader->source, offset, 2, sizes, error))
        return false;
    reader->traces.seen = sizes[1];
    offset += sizeof sizes;
    for (uint64_t left = sizes[0]; left; left--) {
        if (!read_words(reader->source, offset, 2, head, error))
            return false;
        if (!fits(offset + sizeof head, head[1], 8, MIN(reader->source->size, SIZE_MAX)))
            return fail_at_offset(error, offset, TRUNCATED "a trace overruns the file");
        struct trace *trace = traces_add(&reader->traces, head[0], (size_t)head[1]);
        if (!trace)
            return fail_memory(error);
        offset += sizeof head;
        if (!read_words(reader->source, offset, trace->length, trace->name_hashes, error))
            return false;
        offset += 8 * head[1];
    }
    state->end = MAX(state->end, offset);
    return true;
}

static bool read_trailer(struct instr_reader *reader, struct error *error) {
    const struct indexed_state *state = reader->state;
    const uint64_t *header = state->header;
    if (state->place.chain_left || round_up_8(state->place.offset) != header[WORD_BUCKETS])
        return fail_at_offset(error, state->place.offset,
                              MALFORMED "the payload does not end with its last function");
    uint32_t version = reader->facts.version;
    bool has_ids = version >= INDEXED_BINARY_IDS, has_vtables = version >= INDEXED_VTABLES;
    bool has_traces = version >= INDEXED_TRACES && reader->traits.flags & FLAG_TEMPORAL;
    if ((has_ids && header[WORD_BINARY_IDS] <= header[WORD_BUCKETS]) ||
        (has_vtables && header[WORD_VTABLES] <= header[WORD_BUCKETS]) ||
        (has_traces && header[WORD_TRACES] <= header[WORD_BUCKETS]))
        return fail_at_offset(error, 8 * (uint64_t)WORD_BINARY_IDS,
                              BAD_HEADER "a section is misplaced");

    struct str section;
    if (has_ids && !(view_section(reader, header[WORD_BINARY_IDS], &section, error) &&
                     build_ids_read(section, HOST_IS_BIG_ENDIAN, header[WORD_BINARY_IDS] + 8,
                                    &reader->build_ids, error)))
        return false;
    if (has_vtables &&
        !(view_section(reader, header[WORD_VTABLES], &section, error) &&
          name_section_unpack(section, header[WORD_VTABLES] + 8, &reader->vtable_names, error)))
        return false;
    return (!has_traces || read_traces(reader, header[WORD_TRACES], error)) &&
           profile_file_check_end(reader->file, state->end, error);
}

static enum read_result indexed_read(struct instr_reader *reader, struct batch *batch,
                                     struct payload *payload, struct error *error) {
    struct indexed_state *state = reader->state;
    if (!state->place.names_left) {
        bool ok = state->ended || read_trailer(reader, error);
        state->ended = true;
        return ok ? READ_END : READ_FAILED;
    }
    if (!known_span_take(&state->spans, reader, &state->place, batch, payload, error))
        return READ_FAILED;
    if (batch->count)
        return READ_MORE;
    struct indexed_place from = state->place;
    if (!read_items(reader, payload, error))
        return READ_FAILED;
    *batch = (struct batch){reader->functions.items, reader->functions.count,
                            .name_hashes = NAME_HASHES_CLAIMED};
    return known_span_learn(&state->spans, reader, from, state->place, batch, error) ? READ_MORE
                                                                                     : READ_FAILED;
}

static void indexed_free(struct instr_reader *reader) {
    known_spans_free(&((struct indexed_state *)reader->state)->spans, reader);
}

const struct instr_reader_format indexed_format = {sizeof(struct indexed_state), indexed_open,
                                                   indexed_read, indexed_free};
