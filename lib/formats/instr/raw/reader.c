// Reads a raw file one profile at a time, each through a layout: a cached one if it matches, or
// else one decoded from the profile itself.
#include "base/clock.h"
#include "formats/instr/build_id_section.h"
#include "formats/instr/error_texts.h"
#include "formats/instr/raw/counters.h"
#include "formats/instr/raw/match.h"
#include "formats/instr/reader_format.h"
#include "formats/instr/value_blob.h"
#include "object/correlator.h"

#include <inttypes.h>

struct raw_state {
    struct raw_header header; // of the profile in hand
    bool header_is_unread;
    uint64_t end;              // of the last profile
    struct raw_layout *layout; // of the last profile, which the batch borrows from
    struct raw_layout *spare;  // a blank one, to offer to the cache
    struct address_map own_addresses;
    vtable_vec vtables;
    timestamp_vec timestamps;
};

static void release_layout(struct instr_reader *reader) {
    struct raw_state *state = reader->state;
    cache_release(reader->options.cache, (struct cached *)state->layout);
    state->layout = NULL;
}

static void raw_free(struct instr_reader *reader) {
    struct raw_state *state = reader->state;
    release_layout(reader);
    cache_release(NULL, (struct cached *)state->spare);
    address_map_free(&state->own_addresses);
    vec_free(&state->vtables);
    vec_free(&state->timestamps);
}

static bool raw_open(struct instr_reader *reader, struct error *error) {
    struct raw_state *state = reader->state;
    state->header_is_unread = true;
    state->timestamps.count = 0;
    return raw_header_read(reader->source, 0, &state->header, error) &&
           instr_reader_note_header(reader, state->header.version_word, error);
}

// What follows a whole profile is another, or a piece of one. Anything else gets LLVM's words for a
// damaged header, and then the truth.
static bool check_next_magic(struct instr_reader *reader, struct error *error) {
    const struct raw_state *state = reader->state;
    uint64_t left = reader->source->size - state->end;
    struct str view;
    if (!source_view(reader->source, state->end, MIN(left, sizeof state->header.magic), &view,
                     error))
        return false;
    if (left >= sizeof state->header.magic
            ? raw_is_magic(view.data)
            : memcmp(view.data, &state->header.magic, (size_t)left) == 0)
        return true;
    bool could_be_header = left >= state->header.build_ids.offset - state->header.offset;
    return fail_at_offset(error, state->end, "%s: " TRAILING_BYTES,
                          could_be_header ? BAD_MAGIC : MALFORMED NO_SPACE_FOR_HEADER, left);
}

// Leaves `header_is_unread` false if only zeros remain.
static bool find_next_profile(struct instr_reader *reader, struct error *error) {
    struct raw_state *state = reader->state;
    for (struct str view = STR(""); state->end < reader->source->size; state->end++) {
        if (!view.size && !source_view(reader->source, state->end, 1, &view, error))
            return false;
        if (view.data[0])
            break;
        view = str_skip(view, 1);
    }
    if (state->end == reader->source->size)
        return true;
    struct raw_header last = state->header;
    if (!check_next_magic(reader, error) ||
        !raw_header_read(reader->source, state->end, &state->header, error))
        return false;
    if ((state->end - last.records.offset) % 8 && state->end % 8)
        return fail_at_offset(error, state->end, MALFORMED "insufficient padding");
    if (state->header.magic != last.magic)
        return fail_at_offset(error, state->end, BAD_MAGIC);
    state->header_is_unread = true;

    // The file's facts are those of its profiles together. One without records has no kind.
    struct input_facts before = reader->facts;
    struct instr_traits traits_before = reader->traits;
    if (!state->header.counters.size)
        return true;
    if (!instr_reader_note_header(reader, state->header.version_word, error))
        return false;
    if (before.has_records) {
        reader->facts.version = MAX(reader->facts.version, before.version);
        reader->traits.flags |= traits_before.flags;
        reader->traits.common_flags &= traits_before.common_flags;
    }
    return true;
}

static bool read_vtables(struct instr_reader *reader, struct error *error) {
    struct raw_state *state = reader->state;
    struct raw_range range = state->header.vtables;
    struct str view;
    return !state->layout->has_vtable_sites ||
           (source_view(reader->source, range.offset, range.size, &view, error) &&
            (vtables_read(&state->vtables, &state->header, view.data) || fail_memory(error)));
}

static bool choose_translation(struct raw_state *state, bool is_own_layout,
                               struct value_translation *translation) {
    const struct address_map *known = &state->layout->address_map;
    *translation = (struct value_translation){known, is_own_layout ? known : &state->own_addresses,
                                              0, state->layout->name_hashes.items, &state->vtables};
    return is_own_layout ||
           address_map_index_strays(&state->own_addresses, known, &translation->shift);
}

static bool read_blob(struct instr_reader *reader, const struct site_counts *expected,
                      const struct value_translation *translation, struct payload *payload,
                      struct error *error) {
    struct raw_state *state = reader->state;
    bool swap = state->header.record.swap;
    uint64_t offset = state->end, left = reader->source->size - offset;
    struct str view;
    if (!source_view(reader->source, offset, MIN(left, VALUE_BLOB_HEADER_SIZE), &view, error))
        return false;
    uint32_t stated = view.size >= VALUE_BLOB_HEADER_SIZE ? load_u32(view.data, swap) : 0;
    if (stated <= left && !source_view(reader->source, offset, stated, &view, error))
        return false;
    struct site_counts sites;
    size_t size, values_before = payload->values.count;
    uint64_t sites_before = payload->sites;
    if (!value_blob_read(view, swap, offset, translation, payload, sites.of_kind, &size, error))
        return false;
    if (expected->is_repeat) {
        payload->values.count = values_before;
        payload->sites = sites_before;
    }
    state->end += size;
    // Kind by kind, as they were stored: memcmp's wider loads would stall.
    unsigned difference = 0;
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        difference |= sites.of_kind[kind] ^ expected->of_kind[kind];
    return !difference ||
           fail_at_offset(error, offset, MALFORMED "value data has other sites than its record");
}

// Continuous mode, and a program that saves its profile from a buffer, write no value data. What
// comes in its place is the end of the file, zeros, or the next profile.
static bool opens_value_data(struct str start) {
    start.size = MIN(start.size, VALUE_BLOB_HEADER_SIZE);
    return !str_is_zeros(start) &&
           (start.size < VALUE_BLOB_HEADER_SIZE || !raw_is_magic(start.data));
}

static bool read_values(struct instr_reader *reader, bool is_own_layout, struct payload *payload,
                        struct error *error) {
    struct raw_state *state = reader->state;
    state->end = state->header.values_offset;
    if (!state->layout->sites.count)
        return true;
    struct str start = STR("");
    uint64_t size = MIN(reader->source->size - state->end, VALUE_BLOB_HEADER_SIZE);
    if (size && !source_view(reader->source, state->end, size, &start, error))
        return false;
    if (!opens_value_data(start)) {
        VEC_FOR (sites, &state->layout->sites)
            for (enum value_kind kind = 0; !sites->is_repeat && kind < VALUE_KINDS; kind++)
                payload->sites += sites->of_kind[kind];
        reader->traits.lacks_values = true;
        return true;
    }
    struct value_translation translation;
    if (!choose_translation(state, is_own_layout, &translation))
        return fail_memory(error);
    VEC_FOR (sites, &state->layout->sites)
        if (!read_blob(reader, sites, &translation, payload, error))
            return false;
    return true;
}

// Reads the profile from front to back, and compares it with the layout on the way. On MATCH_NO,
// it has added nothing.
static enum match read_through_layout(struct instr_reader *reader, bool is_own_layout,
                                      struct payload *payload, struct error *error) {
    struct raw_state *state = reader->state;
    const struct raw_layout *layout = state->layout;
    const struct raw_header *header = &state->header;
    struct source *source = reader->source;
    enum match match = is_own_layout ? MATCH_YES
                                     : raw_match_records(layout, header, source,
                                                         &state->own_addresses.addresses, error);
    if (match != MATCH_YES)
        return match;
    if (!is_own_layout && !raw_layout_check_sites(layout, header, source, error))
        return MATCH_FAILED;
    size_t counts = payload->counts.count, bitmaps = payload->bitmaps.count;
    size_t timestamps = state->timestamps.count;
    struct wild_counter wild = reader->wild;
    bool ok = raw_counters_read(layout, header, source, payload, &state->timestamps, &wild, error);
    if (!is_own_layout)
        match = raw_match_bytes(layout->names, header->names, source, error);
    ok = ok && match == MATCH_YES && read_vtables(reader, error);
    if (!is_own_layout && match == MATCH_YES)
        match = raw_match_bytes(layout->vtable_names, header->vtable_names, source, error);
    if (match == MATCH_NO) {
        payload->counts.count = counts;
        payload->bitmaps.count = bitmaps;
        state->timestamps.count = timestamps;
        return MATCH_NO;
    }
    reader->wild = wild;
    buffer_put(&reader->vtable_names, buffer_str(&layout->vtable_name_list));
    return ok && match == MATCH_YES && read_values(reader, is_own_layout, payload, error)
               ? MATCH_YES
               : MATCH_FAILED;
}

// Decodes the spare layout, for which other threads may be waiting.
static bool decode_layout(struct instr_reader *reader, const struct object_file *object,
                          struct error *error) {
    struct raw_state *state = reader->state;
    struct raw_layout *layout = state->layout = state->spare;
    state->spare = NULL;
    reader->stats.layouts++;
    uint64_t start = clock_nanoseconds();
    layout->is_sound =
        raw_layout_decode(layout, &state->header, object, reader->source, &reader->options, error);
    reader->stats.exclusive_nanoseconds += clock_nanoseconds() - start - layout->shared_nanoseconds;
    if (layout->is_sound)
        cache_charge(reader->options.cache, &layout->cached, raw_layout_bytes(layout));
    else
        cache_withdraw(reader->options.cache, &layout->cached);
    pool_signal(reader->options.pool, &layout->settled);
    return layout->is_sound;
}

static bool read_body(struct instr_reader *reader, struct str build_ids,
                      const struct object_file *object, struct payload *payload,
                      struct error *error) {
    struct raw_state *state = reader->state;
    struct cache *cache = reader->options.cache;
    if (!state->spare && !(state->spare = raw_layout_create()))
        return fail_memory(error);
    for (int attempt = 0; cache && attempt < 2; attempt++) {
        uint64_t key;
        if (!raw_layout_key(reader->source, &state->header, build_ids, attempt > 0, &key, error))
            return false;
        struct cached *cached =
            cache_acquire(cache, cache_key(key, CACHED_LAYOUT), &state->spare->cached);
        if (cached == &state->spare->cached)
            break;
        state->layout = (struct raw_layout *)cached;
        pool_wait(reader->options.pool, &state->layout->settled);
        enum match match = state->layout->is_sound && state->layout->object == object
                               ? read_through_layout(reader, false, payload, error)
                               : MATCH_NO;
        if (match != MATCH_NO) {
            reader->stats.layout_reuses++;
            return match == MATCH_YES;
        }
        release_layout(reader);
    }
    return decode_layout(reader, object, error) &&
           read_through_layout(reader, true, payload, error) == MATCH_YES;
}

static bool read_profile(struct instr_reader *reader, struct payload *payload,
                         struct error *error) {
    struct raw_state *state = reader->state;
    const struct raw_header *header = &state->header;
    size_t earlier_ids = reader->build_ids.size;
    struct str ids;
    if (!source_view(reader->source, header->build_ids.offset, header->build_ids.size, &ids, error))
        return false;
    ids.size = (size_t)header->build_ids.size;
    if (!build_ids_read(ids, header->record.swap, header->build_ids.offset, &reader->build_ids,
                        error))
        return false;
    ids = str_skip(buffer_str(&reader->build_ids), earlier_ids);

    const struct object_file *object = NULL;
    if (raw_needs_binary(header) && !reader->options.skips_correlated &&
        !correlator_find(reader->options.correlator, ids, header->counters.size, &object, error))
        return false;
    return read_body(reader, ids, object, payload, error);
}

// The profile's counts start at `index` of the payload.
static bool refuse_wild_counter(const struct instr_reader *reader, size_t index,
                                struct error *error) {
    const struct raw_state *state = reader->state;
    const struct function *function = state->layout->functions.items;
    while ((index += function->shape.counters) <= reader->wild.index)
        function++;
    return fail_at_offset(error, reader->wild.offset, WILD_COUNTER "%" PRIu64 ", in %.*s",
                          reader->wild.count, (int)MIN(function->name_size, 300), function->name);
}

static enum read_result raw_read(struct instr_reader *reader, struct batch *batch,
                                 struct payload *payload, struct error *error) {
    struct raw_state *state = reader->state;
    release_layout(reader);
    if (!state->header_is_unread && !find_next_profile(reader, error))
        return READ_FAILED;
    if (!state->header_is_unread) {
        bool ok = timestamps_to_trace(&state->timestamps, &reader->traces) || fail_memory(error);
        return ok ? READ_END : READ_FAILED;
    }
    state->header_is_unread = false;
    size_t first_count = payload->counts.count;
    bool must_be_tame = reader->options.is_for_sums && !reader->options.bind;
    if (!read_profile(reader, payload, error) ||
        (must_be_tame && reader->wild.count && !refuse_wild_counter(reader, first_count, error)))
        return READ_FAILED;
    const struct raw_layout *layout = state->layout;
    clang_evidence_add(&reader->traits.clang, layout->clang);
    *batch = (struct batch){layout->functions.items, layout->function_count, NAME_HASHES_RIGHT,
                            reader->options.bind ? &layout->runs : NULL};
    return READ_MORE;
}

const struct instr_reader_format raw_format = {sizeof(struct raw_state), raw_open, raw_read,
                                               raw_free};
