// The raw format: what an instrumented program dumps at exit, in its own byte order and pointer
// size. A file is one or more profiles (a program and its shared libraries), each made of:
//
//     header        u64 words; which ones depends on the version
//     binary ids
//     records       u64 name hash, u64 hash, some pointers, then numbers of counters, value sites
//                   and bitmap bytes; then stated padding
//     counters      u64 each, or bytes for single-byte coverage; then stated padding
//     bitmaps       then stated padding
//     names         see name_blocks.h; then zeros up to a multiple of 8
//     vtables       u64 name hash, pointer, u32 size
//     vtable names  then zeros up to a multiple of 8
//     value data    a blob for each record that has sites. Nothing states its length
#pragma once

#include "formats/instr/record.h"
#include "io/source.h"

enum { RAW_OLDEST = 4, RAW_NEWEST = 11, RAW_MAX_RECORD_SIZE = 72 };

// Where a record's fields are, as byte offsets; 0 if it has no such field.
struct raw_record_format {
    uint8_t size, pointer_size;
    uint8_t counters_pointer, uniform_pointer, bitmap_pointer, address, values_pointer;
    uint8_t counters, sites, site_kinds, bitmap_size;
    bool swap;
    bool is_relative; // pointers count from their own record, and so do not move with ASLR
};

struct raw_range {
    uint64_t offset, size; // in the file, in bytes
};

struct raw_header {
    uint64_t offset, magic, version_word;
    struct raw_record_format record;
    unsigned counter_size, vtable_size;
    uint64_t record_count, vtable_count;
    uint64_t counters_delta, bitmap_delta;
    struct raw_range build_ids, records, counters, bitmaps, names, vtables, vtable_names;
    uint64_t values_offset;
};

// Reads the header at `offset`, and checks that the file holds everything up to the value data.
bool raw_header_read(struct source *source, uint64_t offset, struct raw_header *header,
                     struct error *error);

// Whether the profile leaves some or all of its functions to be looked up in its binary.
static inline bool raw_needs_binary(const struct raw_header *header) {
    return header->version_word & FLAG_DEBUG_INFO_CORRELATED ||
           (!header->record_count && header->counters.size);
}

static inline uint64_t raw_load_pointer(const struct raw_record_format *format, const char *at) {
    return format->pointer_size == 8 ? load_u64(at, format->swap) : load_u32(at, format->swap);
}

// Differences of pointers wrap at the size of a pointer.
static inline uint64_t raw_wrap(const struct raw_record_format *format, uint64_t difference) {
    return format->pointer_size == 8 ? difference : (uint32_t)difference;
}

// Where in its section a pointer of the record at `index` leads. `delta` is the header's for it.
static inline uint64_t raw_offset(const struct raw_header *header, size_t index, uint64_t pointer,
                                  uint64_t delta) {
    const struct raw_record_format *format = &header->record;
    return raw_wrap(format, pointer + (format->is_relative ? index * format->size : 0) - delta);
}

// Whether eight bytes are the magic of a raw profile.
bool raw_is_magic(const char *bytes);

// A function, and where its counters and its bitmap are.
struct raw_entry {
    struct function *function;
    uint64_t counters, bitmap;
};

// Fills in a function but for its name, and gives the pointers as they are stored.
static inline struct raw_entry raw_record_read(const struct raw_record_format *format,
                                               const char *at, struct function *function) {
    bool swap = format->swap, has_bitmap = format->bitmap_pointer;
    const char *sites = at + format->sites;
    function->name = NULL;
    function->name_size = 0;
    function->name_hash = load_u64(at, swap);
    function->hash = load_u64(at + 8, swap);
    struct shape *shape = &function->shape;
    shape->counters = load_u32(at + format->counters, swap);
    shape->bitmap_size = has_bitmap ? load_u32(at + format->bitmap_size, swap) : 0;
    for (size_t kind = 0; kind < VALUE_KINDS; kind++)
        shape->sites[kind] = kind < format->site_kinds ? load_u16(sites + 2 * kind, swap) : 0;
    shape->is_pseudo = false;
    return (struct raw_entry){function, raw_load_pointer(format, at + format->counters_pointer),
                              has_bitmap ? raw_load_pointer(format, at + format->bitmap_pointer)
                                         : 0};
}
