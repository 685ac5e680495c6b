#include "formats/instr/raw/counters.h"

#include "base/simd.h"

// Returns the OR of the counts, which is at least the largest.
SIMD_BODY uint64_t decode_counters_body(uint64_t *restrict counts, const char *restrict bytes,
                                        size_t count, unsigned width, bool swap) {
    uint64_t all = 0;
    if (width == 1) {
        // A byte starts as 0xff, and is cleared when its block runs.
        for (size_t i = 0; i < count; i++)
            counts[i] = bytes[i] == 0;
    } else if (swap) {
        for (size_t i = 0; i < count; i++)
            all |= counts[i] = load_u64(bytes + 8 * i, true);
    } else {
        for (size_t i = 0; i < count; i++)
            all |= counts[i] = load_u64(bytes + 8 * i, false);
    }
    return all;
}

SIMD_DISPATCH(static, uint64_t, decode_counters,
              (uint64_t * counts, const char *bytes, size_t count, unsigned width, bool swap),
              (counts, bytes, count, width, swap))

static bool read_counters(const struct raw_header *header, const struct raw_copy *copy,
                          struct source *source, count_vec *counts, struct wild_counter *wild,
                          struct error *error) {
    unsigned width = header->counter_size;
    for (size_t done = 0, count; done < copy->count; done += count) {
        uint64_t offset = header->counters.offset + copy->from + (uint64_t)done * width;
        struct str view;
        if (!source_view(source, offset, width, &view, error))
            return false;
        count = MIN(width == 1 ? view.size : view.size / 8, copy->count - done);
        size_t first = counts->count + copy->to + done;
        uint64_t *to = counts->items + first;
        if (decode_counters(to, view.data, count, width, header->record.swap) <= MAX_RAW_COUNT)
            continue;
        for (size_t i = 0; i < count && !wild->count; i++)
            if (to[i] > MAX_RAW_COUNT)
                *wild = (struct wild_counter){to[i], offset + 8 * i, first + i};
    }
    return true;
}

static bool read_timestamp(const struct raw_layout *layout, const struct raw_header *header,
                           const struct raw_copy *copy, struct source *source,
                           timestamp_vec *timestamps, struct error *error) {
    struct str view;
    if (!source_view(source, header->counters.offset + copy->from - TIMESTAMP_SIZE, TIMESTAMP_SIZE,
                     &view, error))
        return false;
    struct timestamp timestamp = {load_u64(view.data, header->record.swap),
                                  layout->name_hashes.items[copy->record]};
    bool ran = timestamp.time && timestamp.time != UINT64_MAX;
    return !ran || vec_push(timestamps, timestamp) || fail_memory(error);
}

bool raw_counters_read(const struct raw_layout *layout, const struct raw_header *header,
                       struct source *source, struct payload *payload, timestamp_vec *timestamps,
                       struct wild_counter *wild, struct error *error) {
    if (!vec_reserve(&payload->counts, layout->counters) ||
        !vec_reserve(&payload->bitmaps, layout->bitmap_bytes))
        return fail_memory(error);
    bool is_temporal = header->version_word & FLAG_TEMPORAL;
    VEC_FOR (copy, &layout->counter_copies)
        if ((is_temporal && !read_timestamp(layout, header, copy, source, timestamps, error)) ||
            !read_counters(header, copy, source, &payload->counts, wild, error))
            return false;
    VEC_FOR (copy, &layout->bitmap_copies)
        if (!source_copy(source, header->bitmaps.offset + copy->from, copy->count,
                         payload->bitmaps.items + payload->bitmaps.count + copy->to, error))
            return false;
    payload->counts.count += layout->counters;
    payload->bitmaps.count += layout->bitmap_bytes;
    return true;
}

static int compare_timestamps(const void *left, const void *right) {
    const struct timestamp *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->name_hash, b->name_hash);
}

bool timestamps_to_trace(timestamp_vec *timestamps, struct traces *traces) {
    if (!timestamps->count)
        return true;
    struct trace *trace = traces_add(traces, 1, timestamps->count);
    if (!trace)
        return false;
    vec_sort(timestamps, compare_timestamps);
    for (size_t i = 0; i < timestamps->count; i++)
        trace->name_hashes[i] = timestamps->items[i].name_hash;
    timestamps->count = 0;
    traces->seen = 1;
    return true;
}
