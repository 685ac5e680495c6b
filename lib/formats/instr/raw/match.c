#include "formats/instr/raw/match.h"

#include "base/simd.h"

enum { QUICK_KEY_RECORDS = 16, FIXED_WORDS = 10, KEY_PIECE = 4096 };

struct fixed_words {
    uint64_t words[FIXED_WORDS];
};

// The parts of a header that are the same in every run of a binary.
static struct fixed_words fixed_words(const struct raw_header *header) {
    return (struct fixed_words){{
        header->magic,
        header->version_word,
        header->record_count,
        header->counters.size,
        header->bitmaps.size,
        header->names.size,
        header->vtable_count,
        header->vtable_names.size,
        header->record.is_relative && header->record_count ? header->counters_delta : 0,
        header->record_count ? header->bitmap_delta : 0,
    }};
}

bool raw_layout_key(struct source *source, const struct raw_header *header, struct str build_ids,
                    bool is_thorough, uint64_t *key, struct error *error) {
    struct fixed_words fixed = fixed_words(header);
    *key = hash_word(hash_bytes(&fixed, sizeof fixed), hash_bytes(build_ids.data, build_ids.size));
    *key = hash_word(*key, is_thorough);
    const struct raw_record_format *format = &header->record;
    uint64_t records = MIN(header->record_count, is_thorough ? UINT64_MAX : QUICK_KEY_RECORDS);
    struct str view;
    for (uint64_t i = 0; i < records; i++) {
        if (!source_view(source, header->records.offset + i * format->size, format->size, &view,
                         error))
            return false;
        // Name hashes are digests already, so this mixes enough.
        *key = hash_word(*key, load_u64(view.data, false) + load_u64(view.data + 8, false) +
                                   load_u64(view.data + format->counters, false));
    }
    for (uint64_t at = 0; is_thorough && at < header->names.size; at += KEY_PIECE) {
        size_t size = (size_t)MIN(header->names.size - at, KEY_PIECE);
        if (!source_view(source, header->names.offset + at, size, &view, error))
            return false;
        *key = hash_word(*key, hash_bytes(view.data, size));
    }
    return true;
}

// `mask` repeats every `period` bytes. Sizes are multiples of 8. Gives 0 if nothing differs.
SIMD_BODY uint64_t masked_difference_body(const char *a, const char *b, size_t size,
                                          const char *mask, size_t period) {
    uint64_t difference = 0;
    for (size_t start = 0; start < size; start += period) {
        size_t words = MIN(period, size - start) / 8;
        for (size_t i = 0; i < words; i++)
            difference |=
                (load_u64(a + start + 8 * i, false) ^ load_u64(b + start + 8 * i, false)) &
                load_u64(mask + 8 * i, false);
    }
    return difference;
}

SIMD_DISPATCH(static, uint64_t, masked_difference,
              (const char *a, const char *b, size_t size, const char *mask, size_t period),
              (a, b, size, mask, period))

// Before version 8 they are addresses, and move with the section that they point into.
static bool same_counter_pointers(const struct raw_record_format *format, const char *a,
                                  const char *b, size_t size, uint64_t shift) {
    uint64_t difference = 0;
    for (size_t at = format->counters_pointer; at < size; at += format->size)
        difference |= raw_load_pointer(format, a + at) - raw_load_pointer(format, b + at) - shift;
    return !raw_wrap(format, difference);
}

enum match raw_match_records(const struct raw_layout *layout, const struct raw_header *header,
                             struct source *source, count_vec *addresses, struct error *error) {
    struct fixed_words fixed = fixed_words(header), expected = fixed_words(&layout->header);
    if (memcmp(&fixed, &expected, sizeof fixed) != 0)
        return MATCH_NO;
    addresses->count = 0;
    if (layout->has_call_sites && !vec_reserve(addresses, header->record_count)) {
        (void)fail_memory(error);
        return MATCH_FAILED;
    }
    const struct raw_record_format *format = &header->record;
    uint64_t shift = header->counters_delta - layout->header.counters_delta;
    for (size_t done = 0, size; done < header->records.size; done += size) {
        struct str view;
        if (!source_view(source, header->records.offset + done, format->size, &view, error))
            return MATCH_FAILED;
        size = (size_t)MIN(view.size - view.size % format->size, header->records.size - done);
        const char *known = layout->records + done;
        if (masked_difference(view.data, known, size, layout->mask,
                              (size_t)MASK_RECORDS * format->size) ||
            (!format->is_relative && !same_counter_pointers(format, view.data, known, size, shift)))
            return MATCH_NO;
        if (layout->has_call_sites)
            addresses_gather(addresses, format, view.data, size / format->size);
    }
    return MATCH_YES;
}

enum match raw_match_bytes(const char *expected, struct raw_range range, struct source *source,
                           struct error *error) {
    for (size_t done = 0, size; done < range.size; done += size) {
        struct str view;
        if (!source_view(source, range.offset + done, 1, &view, error))
            return MATCH_FAILED;
        size = (size_t)MIN(view.size, range.size - done);
        if (memcmp(view.data, expected + done, size) != 0)
            return MATCH_NO;
    }
    return MATCH_YES;
}
