// Everything about a raw profile that its binary fixes: the functions, and where their numbers
// are. It is decoded once and then shared, unchanged, by every file that proves to have the same
// records and names.
#pragma once

#include "formats/instr/name_blocks.h"
#include "formats/instr/raw/addresses.h"
#include "formats/instr/raw/repeats.h"
#include "formats/instr/reader.h"
#include "object/object.h"

// A stretch of a section that goes into the payload, where functions are in record order.
struct raw_copy {
    uint64_t from; // in bytes, within the section
    uint32_t to, count;
    uint32_t record; // in a temporal profile: whose timestamp lies before `from`
};

typedef VEC(struct raw_copy) raw_copy_vec;

struct site_counts {
    uint16_t of_kind[VALUE_KINDS];
    bool is_repeat; // of a record that is left out, whose value data is passed over
};

enum { MASK_RECORDS = 64, TIMESTAMP_SIZE = 8 };

struct raw_layout {
    struct cached cached;
    atomic_bool settled; // decoding has ended; the rest may be read
    bool is_sound;
    uint64_t shared_nanoseconds; // the part of decoding that all threads could share

    // What another profile must match.
    struct raw_header header;
    const struct object_file *object;
    char *records, *names, *vtable_names;
    char *mask; // over MASK_RECORDS records at most: the bytes that cannot change between runs

    size_t function_count;
    size_t repeats; // records that are left out
    struct clang_evidence clang;
    uint32_t counters, bitmap_bytes;
    raw_copy_vec counter_copies, bitmap_copies; // by ascending `from`
    VEC(struct site_counts) sites;              // of each record that has any
    uint64_t site_count;
    bool has_call_sites, has_vtable_sites;
    struct address_map address_map; // if it has call sites
    count_vec name_hashes;          // by record, if it has call sites or timestamps
    struct buffer vtable_name_list;

    // Either the functions themselves or, for merging, their slots.
    VEC(struct function) functions;
    struct name_section name_sections[2]; // of the profile, and of its binary
    run_vec runs;
};

// NULL if there is no memory. It ends with cache_release.
struct raw_layout *raw_layout_create(void);

// `binary` is NULL unless the profile needs one.
bool raw_layout_decode(struct raw_layout *layout, const struct raw_header *header,
                       const struct object_file *object, struct source *source,
                       const struct instr_reader_options *options, struct error *error);

// Refuses a profile that claims far more value sites than its file could hold.
bool raw_layout_check_sites(const struct raw_layout *layout, const struct raw_header *header,
                            const struct source *source, struct error *error);

size_t raw_layout_bytes(const struct raw_layout *layout);
