#include "formats/instr/raw/format.h"

#include "formats/instr/error_texts.h"
#include "formats/instr/formats.h"
#include "profile/format.h"

#include <inttypes.h>

enum header_field {
    BINARY_ID_BYTES,
    RECORDS,
    PADDING_BEFORE_COUNTERS,
    COUNTERS,
    PADDING_AFTER_COUNTERS,
    BITMAP_BYTES,
    PADDING_AFTER_BITMAPS,
    UNIFORM_COUNTERS,
    PADDING_AFTER_UNIFORM_COUNTERS,
    NAME_BYTES,
    COUNTERS_DELTA,
    BITMAP_DELTA,
    VTABLES,
    VTABLE_NAME_BYTES,
    HEADER_FIELDS,
};

enum { MAX_HEADER_WORDS = 19 };

static const struct raw_version {
    uint8_t header_words;
    uint8_t word_of[HEADER_FIELDS]; // in the order above; 0 if the version lacks the field
    uint8_t site_kinds;
} VERSIONS[RAW_NEWEST + 1] = {
    // clang-format off
    [4]  = { 8, { 0, 2, 0, 3, 0, 0, 0, 0,  0,  4,  5,  0,  0,  0}, 2},
    [5]  = {10, { 0, 2, 3, 4, 5, 0, 0, 0,  0,  6,  7,  0,  0,  0}, 2},
    [6]  = {11, {10, 2, 3, 4, 5, 0, 0, 0,  0,  6,  7,  0,  0,  0}, 2},
    [7]  = {11, { 2, 3, 4, 5, 6, 0, 0, 0,  0,  7,  8,  0,  0,  0}, 2},
    [8]  = {11, { 2, 3, 4, 5, 6, 0, 0, 0,  0,  7,  8,  0,  0,  0}, 2},
    [9]  = {14, { 2, 3, 4, 5, 6, 7, 8, 0,  0,  9, 10, 11,  0,  0}, 2},
    [10] = {16, { 2, 3, 4, 5, 6, 7, 8, 0,  0,  9, 10, 11, 13, 14}, 3},
    [11] = {19, { 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14, 16, 17}, 3},
    // clang-format on
};

enum { FIRST_WITH_RELATIVE_POINTERS = 8 };

// Lays the record out as the C compiler did.
static void describe_record(uint32_t version, struct raw_record_format *format) {
    const struct raw_version *row = &VERSIONS[version];
    uint8_t at = 16;
    uint8_t *pointers[] = {&format->counters_pointer,
                           row->word_of[UNIFORM_COUNTERS] ? &format->uniform_pointer : NULL,
                           row->word_of[BITMAP_BYTES] ? &format->bitmap_pointer : NULL,
                           &format->address, &format->values_pointer};
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        if (pointers[i]) {
            *pointers[i] = at;
            at += format->pointer_size;
        }
    }
    format->counters = at;
    format->sites = at + 4;
    format->site_kinds = row->site_kinds;
    at = format->sites + (row->site_kinds > 2 ? 8 : 4);
    format->bitmap_size = format->bitmap_pointer ? at : 0;
    format->size = (uint8_t)round_up_8(format->bitmap_pointer ? at + 4U : at);
    format->is_relative = version >= FIRST_WITH_RELATIVE_POINTERS;
}

// Takes `count` items of `width` bytes and then `padding` from `*end`, which saturates.
static struct raw_range take_range(uint64_t *end, uint64_t count, unsigned width,
                                   uint64_t padding) {
    struct raw_range range = {*end, saturating_multiply(count, width)};
    *end = saturating_add(saturating_add(*end, range.size), padding);
    return range;
}

static void place_sections(struct raw_header *header, const uint64_t fields[HEADER_FIELDS],
                           uint64_t end) {
    header->record_count = fields[RECORDS];
    header->vtable_count = fields[VTABLES];
    header->counters_delta = fields[COUNTERS_DELTA];
    // Without bitmaps it is junk, which may differ from run to run.
    header->bitmap_delta = fields[BITMAP_BYTES] ? fields[BITMAP_DELTA] : 0;
    header->counter_size = header->version_word & FLAG_BYTE_COVERAGE ? 1 : 8;
    header->vtable_size = header->record.pointer_size == 8 ? 24 : 16;

    header->build_ids = take_range(&end, fields[BINARY_ID_BYTES], 1, 0);
    header->records =
        take_range(&end, fields[RECORDS], header->record.size, fields[PADDING_BEFORE_COUNTERS]);
    header->counters =
        take_range(&end, fields[COUNTERS], header->counter_size, fields[PADDING_AFTER_COUNTERS]);
    header->bitmaps = take_range(&end, fields[BITMAP_BYTES], 1, fields[PADDING_AFTER_BITMAPS]);
    take_range(&end, fields[UNIFORM_COUNTERS], 8, fields[PADDING_AFTER_UNIFORM_COUNTERS]);
    header->names = take_range(&end, fields[NAME_BYTES], 1, -fields[NAME_BYTES] % 8);
    header->vtables = take_range(&end, fields[VTABLES], header->vtable_size, 0);
    header->vtable_names =
        take_range(&end, fields[VTABLE_NAME_BYTES], 1, -fields[VTABLE_NAME_BYTES] % 8);
    header->values_offset = end;
}

bool raw_is_magic(const char *bytes) {
    return format_has_magic(&FORMAT_RAW, (struct str){bytes, sizeof(uint64_t)});
}

static bool header_is_cut(uint64_t offset, struct error *error) {
    return fail_at_offset(error, offset,
                          offset ? MALFORMED NO_SPACE_FOR_HEADER
                                 : BAD_HEADER "the file ends within it");
}

bool raw_header_read(struct source *source, uint64_t offset, struct raw_header *header,
                     struct error *error) {
    struct str view;
    if (!source_view(source, offset, MIN(source->size - offset, 8 * (uint64_t)MAX_HEADER_WORDS),
                     &view, error))
        return false;
    if (view.size < 8 * (size_t)VERSIONS[RAW_OLDEST].header_words)
        return header_is_cut(offset, error);

    *header = (struct raw_header){.offset = offset, .magic = load_u64(view.data, false)};
    bool swap = header->magic != RAW_MAGIC_64 && header->magic != RAW_MAGIC_32;
    uint64_t magic = load_u64(view.data, swap);
    if (magic != RAW_MAGIC_64 && magic != RAW_MAGIC_32)
        return fail_at_offset(error, offset, BAD_MAGIC);
    header->version_word = load_u64(view.data + 8, swap);
    uint32_t version = (uint32_t)header->version_word;
    if (version < RAW_OLDEST || version > RAW_NEWEST) {
        error_set(error, ERROR_UNSUPPORTED,
                  RAW_VERSION_MISMATCH ": Profile uses raw profile format version = %" PRIu32
                                       "; expected version = %d to %d (at offset %" PRIu64 ")",
                  version, RAW_OLDEST, RAW_NEWEST, offset + 8);
        error->remedy = REMEDY_NEWER_RELEASE;
        return false;
    }
    const struct raw_version *row = &VERSIONS[version];
    if (view.size < 8 * (size_t)row->header_words)
        return header_is_cut(offset, error);

    uint64_t fields[HEADER_FIELDS];
    for (int field = 0; field < HEADER_FIELDS; field++)
        fields[field] =
            row->word_of[field] ? load_u64(view.data + 8 * (size_t)row->word_of[field], swap) : 0;
    header->record.swap = swap;
    header->record.pointer_size = magic == RAW_MAGIC_64 ? 8 : 4;
    describe_record(version, &header->record);
    place_sections(header, fields, offset + 8 * (uint64_t)row->header_words);

    // Only LLVM 13, with version 7, wrote unpadded ids.
    if (version > 7 && header->build_ids.size % 8)
        return fail_at_offset(error, offset, BAD_HEADER "the size of the binary ids is misaligned");
    if (header->values_offset > source->size)
        return fail_at_offset(error, offset,
                              BAD_HEADER "its sections need %" PRIu64
                                         " bytes, but the file has %" PRIu64,
                              header->values_offset, source->size);
    if (fields[UNIFORM_COUNTERS])
        return fail(error, ERROR_UNSUPPORTED, GPU_UNIFORMITY " (at offset %" PRIu64 ")", offset);
    if (header->values_offset - offset > SIZE_MAX / 2 || header->record_count > INT32_MAX)
        return fail(error, ERROR_UNSUPPORTED, "the profile is too large for this host");
    return true;
}
