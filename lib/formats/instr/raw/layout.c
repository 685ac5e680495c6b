#include "formats/instr/raw/layout.h"

#include "base/clock.h"
#include "formats/instr/error_texts.h"

#include <inttypes.h>

// Weak functions share counters, but sharing on this scale would only make a small file take
// unbounded memory.
enum { MAX_SHARING = 64, SHARING_ALLOWANCE = 1 << 20, PREFETCH_DISTANCE = 8 };

static void release_functions(struct raw_layout *layout) {
    vec_free(&layout->functions);
    for (size_t i = 0; i < COUNT_OF(layout->name_sections); i++)
        name_section_release(&layout->name_sections[i]);
}

static void destroy(struct cached *cached) {
    struct raw_layout *layout = (struct raw_layout *)cached;
    release_functions(layout);
    free(layout->records);
    free(layout->names);
    free(layout->vtable_names);
    free(layout->mask);
    vec_free(&layout->counter_copies);
    vec_free(&layout->bitmap_copies);
    vec_free(&layout->sites);
    address_map_free(&layout->address_map);
    vec_free(&layout->name_hashes);
    buffer_free(&layout->vtable_name_list);
    vec_free(&layout->runs);
    free(layout);
}

struct raw_layout *raw_layout_create(void) {
    struct raw_layout *layout = calloc(1, sizeof *layout);
    if (layout)
        layout->cached.destroy = destroy;
    return layout;
}

size_t raw_layout_bytes(const struct raw_layout *layout) {
    const struct raw_header *header = &layout->header;
    return sizeof *layout +
           (size_t)(2 * MIN(header->records.size, 4096) + header->records.size +
                    header->names.size) +
           layout->vtable_name_list.capacity + vec_bytes(&layout->counter_copies) +
           vec_bytes(&layout->bitmap_copies) + vec_bytes(&layout->sites) +
           vec_bytes(&layout->runs) + 6 * vec_bytes(&layout->name_hashes);
}

static bool copy_range(struct source *source, struct raw_range range, char **copy,
                       struct error *error) {
    *copy = array_allocate((size_t)range.size, 1);
    return *copy ? source_copy(source, range.offset, (size_t)range.size, *copy, error)
                 : fail_memory(error);
}

static bool make_mask(struct raw_layout *layout) {
    const struct raw_record_format *format = &layout->header.record;
    size_t records = (size_t)MIN(layout->header.record_count, MASK_RECORDS);
    layout->mask = array_allocate(records, format->size);
    // A version's absolute counter pointers are compared apart.
    uint8_t moving[] = {format->address, format->values_pointer, format->uniform_pointer,
                        format->is_relative ? 0 : format->counters_pointer};
    for (size_t i = 0; layout->mask && i < records; i++) {
        char *mask = memset(layout->mask + i * format->size, 0xff, format->size);
        for (size_t field = 0; field < COUNT_OF(moving); field++)
            if (moving[field])
                memset(mask + moving[field], 0, format->pointer_size);
    }
    return layout->mask;
}

static inline bool check_extent(const char *item, const char *items, uint64_t offset,
                                uint64_t count, unsigned width, uint64_t section_size,
                                uint64_t place, struct error *error) {
    if (offset >= section_size)
        return fail_at_offset(error, place,
                              MALFORMED "%s offset %" PRId64
                                        " is greater than the maximum %s offset %" PRId64,
                              item, (int64_t)offset, item, (int64_t)section_size - 1);
    if (count * width > section_size - offset)
        return fail_at_offset(error, place,
                              MALFORMED "number of %s %" PRIu64
                                        " is greater than the maximum number of %s %" PRIu64,
                              items, count, items, (section_size - offset) / width);
    return true;
}

static inline bool add_copy(raw_copy_vec *copies, struct raw_copy copy, unsigned width,
                            bool may_join) {
    struct raw_copy *last = may_join && copies->count ? &copies->items[copies->count - 1] : NULL;
    if (!last || last->from + (uint64_t)last->count * width != copy.from)
        return vec_push(copies, copy);
    last->count += copy.count;
    return true;
}

static inline bool grow_total(uint32_t *total, uint32_t added, uint64_t section_items,
                              uint64_t place, struct error *error) {
    if (__builtin_add_overflow(*total, added, total))
        return fail(error, ERROR_UNSUPPORTED,
                    "it passes the limit of 2^32 counters or bitmap bytes");
    return *total <= section_items * MAX_SHARING + SHARING_ALLOWANCE ||
           fail_at_offset(error, place, MALFORMED "too many records share the same counters");
}

// Where the next function goes. The vector has room.
static struct function *next_function(struct raw_layout *layout) {
    return &layout->functions.items[layout->functions.count];
}

static inline bool add_sites(struct raw_layout *layout, const struct shape *shape, bool is_repeat) {
    if (!shape_sites(shape))
        return true;
    struct site_counts sites = {.is_repeat = is_repeat};
    memcpy(sites.of_kind, shape->sites, sizeof sites.of_kind);
    layout->site_count += shape_sites(shape);
    layout->has_call_sites |= shape->sites[VALUE_CALL_TARGET] > 0;
    layout->has_vtable_sites |= shape->sites[VALUE_VTABLE] > 0;
    return vec_push(&layout->sites, sites);
}

// The entry is for the next function, with offsets in the sections. `place` is for errors.
static inline bool add_entry(struct raw_layout *layout, const struct raw_entry *entry,
                             uint64_t place, struct error *error) {
    const struct raw_header *header = &layout->header;
    struct shape *shape = &entry->function->shape;
    unsigned width = header->counter_size;
    bool is_temporal = header->version_word & FLAG_TEMPORAL;
    uint32_t timestamp = is_temporal ? TIMESTAMP_SIZE / width : 0;
    if (shape->counters <= timestamp)
        return fail_at_offset(error, place, MALFORMED "number of counters is zero");
    if (!check_extent("counter", "counters", entry->counters, shape->counters, width,
                      header->counters.size, place, error))
        return false;
    shape->counters -= timestamp;
    struct raw_copy counters = {entry->counters + (uint64_t)timestamp * width, layout->counters,
                                shape->counters,
                                (uint32_t)(layout->functions.count + layout->repeats)};
    if (!grow_total(&layout->counters, shape->counters, header->counters.size / width, place,
                    error))
        return false;
    bool ok = add_copy(&layout->counter_copies, counters, width, !is_temporal);

    if (shape->bitmap_size) {
        struct raw_copy bitmap = {entry->bitmap, layout->bitmap_bytes, .count = shape->bitmap_size};
        if (!check_extent("bitmap", "bitmap bytes", entry->bitmap, shape->bitmap_size, 1,
                          header->bitmaps.size, place, error) ||
            !grow_total(&layout->bitmap_bytes, shape->bitmap_size, header->bitmaps.size, place,
                        error))
            return false;
        ok = ok && add_copy(&layout->bitmap_copies, bitmap, 1, true);
    }
    layout->functions.count++;
    return (ok && add_sites(layout, shape, false)) || fail_memory(error);
}

static bool add_own_records(struct raw_layout *layout, bool drops_repeats, struct error *error) {
    const struct raw_header *header = &layout->header;
    const struct raw_record_format *format = &header->record;
    record_vec repeats = {0};
    bool ok = (vec_reserve(&layout->functions, header->record_count) &&
               (!drops_repeats || raw_repeats_find(header, layout->records, &repeats))) ||
              fail_memory(error);
    for (size_t i = 0; ok && i < header->record_count; i++) {
        struct raw_entry entry =
            raw_record_read(format, layout->records + i * format->size, next_function(layout));
        entry.counters = raw_offset(header, i, entry.counters, header->counters_delta);
        entry.bitmap = raw_offset(header, i, entry.bitmap, header->bitmap_delta);
        if (layout->repeats < repeats.count && repeats.items[layout->repeats] == i) {
            layout->repeats++;
            ok = add_sites(layout, &entry.function->shape, true) || fail_memory(error);
        } else {
            ok = add_entry(layout, &entry, header->records.offset + i * format->size, error);
        }
    }
    vec_free(&repeats);
    return ok;
}

// A binary describes an inline function once for each object file that defined it, but the linker
// kept one set of counters. The descriptions of the others point at that set, or outside.
static bool add_described(struct raw_layout *layout, struct raw_entry entry, uint8_t *is_claimed,
                          struct error *error) {
    entry.counters -= layout->object->counters.address;
    entry.bitmap -= layout->object->bitmaps.address;
    // Value data would follow the profile's own records, so a described function has none.
    memset(entry.function->shape.sites, 0, sizeof entry.function->shape.sites);
    if (entry.counters >= layout->header.counters.size || is_claimed[entry.counters])
        return true;
    is_claimed[entry.counters] = true;
    return add_entry(layout, &entry, layout->header.offset, error);
}

static bool add_binary_functions(struct raw_layout *layout, struct error *error) {
    const struct object_file *object = layout->object;
    const struct raw_record_format *format = &layout->header.record;
    // The section's last record may lack its padding.
    size_t records = (object->records.size + 7) / format->size;
    uint8_t *is_claimed = array_allocate_zeroed((size_t)layout->header.counters.size, 1);
    bool ok = (is_claimed && vec_reserve(&layout->functions, records + object->probes.count)) ||
              fail_memory(error);
    for (size_t i = 0; ok && i < records; i++) {
        char bytes[RAW_MAX_RECORD_SIZE] = {0};
        struct str rest = str_skip(object->records, i * format->size);
        memcpy(bytes, rest.data, MIN(rest.size, format->size));
        struct raw_entry entry = raw_record_read(format, bytes, next_function(layout));
        ok = add_described(layout, entry, is_claimed, error);
    }
    for (size_t i = 0; ok && i < object->probes.count; i++) {
        const struct probe *probe = &object->probes.items[i];
        struct raw_entry entry = {next_function(layout), probe->counters_address,
                                  probe->bitmap_address};
        *entry.function = (struct function){probe->name.data,
                                            probe->name_hash,
                                            probe->hash,
                                            {probe->counters, .bitmap_size = probe->bitmap_size},
                                            (uint32_t)probe->name.size};
        ok = add_described(layout, entry, is_claimed, error);
    }
    free(is_claimed);
    return ok;
}

static uint32_t first_with_hash(const struct table *index, const struct function *functions,
                                uint64_t name_hash) {
    TABLE_FOR (probe, index, name_hash)
        if (functions[probe.id].name_hash == name_hash)
            return probe.id;
    return NO_SLOT;
}

// A block has the names of one object file. `census` may be NULL.
static void offer_names(const struct name_block *block, const struct table *index,
                        struct function *functions, struct digest_census *census) {
    for (size_t i = 0; i < block->names.count; i++) {
        if (i + PREFETCH_DISTANCE < block->names.count)
            table_prefetch(index, block->hashes[i + PREFETCH_DISTANCE]);
        uint32_t id = first_with_hash(index, functions, block->hashes[i]);
        if (id == NO_SLOT || functions[id].name)
            continue;
        functions[id].name = block->names.items[i].data;
        functions[id].name_size = (uint32_t)block->names.items[i].size;
        if (census)
            digest_census_add(census, &functions[id]);
    }
    if (census)
        digest_census_end_group(census, true);
}

// Records refer to names by hash. Names can far outnumber them, so it is records that are indexed.
static bool attach_names(struct raw_layout *layout, struct digest_census *census,
                         struct error *error) {
    struct function *functions = layout->functions.items;
    size_t count = layout->functions.count;
    struct table index = {0};
    if (!table_reserve(&index, count))
        return fail_memory(error);
    // Those from debug info have their names, and so meet the census here.
    for (size_t i = 0; i < count; i++) {
        if (first_with_hash(&index, functions, functions[i].name_hash) == NO_SLOT)
            table_insert(&index, functions[i].name_hash, (uint32_t)i);
        if (census && functions[i].name)
            digest_census_add(census, &functions[i]);
    }
    if (census)
        digest_census_end_group(census, false);
    for (size_t i = 0; i < COUNT_OF(layout->name_sections); i++)
        VEC_FOR (block, &layout->name_sections[i].blocks)
            offer_names(*block, &index, functions, census);

    size_t named = 0;
    for (; named < count; named++) {
        struct function *function = &functions[named];
        if (function->name)
            continue;
        const struct function *twin =
            &functions[first_with_hash(&index, functions, function->name_hash)];
        if (!twin->name)
            break;
        function->name = twin->name;
        function->name_size = twin->name_size;
        if (census)
            digest_census_add(census, function);
    }
    if (census)
        digest_census_end_group(census, false);
    table_free(&index);
    const struct raw_header *header = &layout->header;
    return named == count ||
           fail_at_offset(error,
                          header->records.offset +
                              MIN(named, header->record_count) * header->record.size,
                          MALFORMED "the name of a function is missing");
}

static bool load_names(struct raw_layout *layout, const struct instr_reader_options *options,
                       struct error *error) {
    const struct raw_header *header = &layout->header;
    struct str names = {layout->names, (size_t)header->names.size};
    struct str vtable_names = {layout->vtable_names, (size_t)header->vtable_names.size};
    uint64_t start = clock_nanoseconds();
    if (!name_section_load(&layout->name_sections[0], names, header->names.offset, options->cache,
                           options->pool, error) ||
        !name_section_unpack(vtable_names, header->vtable_names.offset, &layout->vtable_name_list,
                             error))
        return false;
    if (layout->object && !name_section_load(&layout->name_sections[1], layout->object->names, 0,
                                             options->cache, options->pool, error)) {
        error_prefix(error, layout->object->path);
        return false;
    }
    layout->shared_nanoseconds = clock_nanoseconds() - start;
    struct digest_census census = {0};
    bool wants_census = options->bind && !(header->version_word & FLAG_IR);
    bool ok = attach_names(layout, wants_census ? &census : NULL, error);
    return digest_census_finish(&census, &layout->clang) ? ok : fail_memory(error);
}

static int compare_copies(const void *left, const void *right) {
    const struct raw_copy *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

// So that a file is read from front to back, whatever order the linker chose.
static void sort_copies(raw_copy_vec *copies) {
    for (size_t i = 1; i < copies->count; i++) {
        if (copies->items[i - 1].from > copies->items[i].from) {
            vec_sort(copies, compare_copies);
            return;
        }
    }
}

// The copies are sorted. Only a timestamp and its padding may lie between two.
static bool describes_all_counters(const struct raw_layout *layout) {
    const struct raw_header *header = &layout->header;
    uint64_t end = 0, slack = header->counter_size - 1;
    if (header->version_word & FLAG_TEMPORAL)
        slack = 2 * TIMESTAMP_SIZE - 1;
    VEC_FOR (copy, &layout->counter_copies) {
        if (copy->from > end + slack)
            return false;
        end = MAX(end, copy->from + (uint64_t)copy->count * header->counter_size);
    }
    return end == header->counters.size;
}

static bool index_functions(struct raw_layout *layout) {
    const struct raw_header *header = &layout->header;
    if (layout->has_call_sites || header->version_word & FLAG_TEMPORAL) {
        if (!vec_resize(&layout->name_hashes, layout->functions.count + layout->repeats))
            return false;
        for (size_t i = 0; i < layout->name_hashes.count; i++)
            layout->name_hashes.items[i] =
                i < header->record_count
                    ? load_u64(layout->records + i * header->record.size, header->record.swap)
                    : layout->functions.items[i - layout->repeats].name_hash;
    }
    if (!layout->has_call_sites)
        return true;
    if (!vec_reserve(&layout->address_map.addresses, header->record_count))
        return false;
    addresses_gather(&layout->address_map.addresses, &header->record, layout->records,
                     (size_t)header->record_count);
    return address_map_index(&layout->address_map);
}

// A site takes a byte of value data, except in continuous mode, which the allowance is for.
bool raw_layout_check_sites(const struct raw_layout *layout, const struct raw_header *header,
                            const struct source *source, struct error *error) {
    return layout->site_count <= source->size - header->offset + SHARING_ALLOWANCE ||
           fail_at_offset(error, header->records.offset,
                          MALFORMED "the file is too short for the %" PRIu64
                                    " value sites of its records",
                          layout->site_count);
}

bool raw_layout_decode(struct raw_layout *layout, const struct raw_header *header,
                       const struct object_file *object, struct source *source,
                       const struct instr_reader_options *options, struct error *error) {
    layout->header = *header;
    layout->object = object;
    if (!copy_range(source, header->records, &layout->records, error) ||
        !copy_range(source, header->names, &layout->names, error) ||
        !copy_range(source, header->vtable_names, &layout->vtable_names, error) ||
        !add_own_records(layout, options->is_for_sums, error) ||
        (object && !add_binary_functions(layout, error)) ||
        !raw_layout_check_sites(layout, header, source, error) ||
        !load_names(layout, options, error))
        return false;
    if (!make_mask(layout) || !index_functions(layout))
        return fail_memory(error);
    sort_copies(&layout->counter_copies);
    sort_copies(&layout->bitmap_copies);
    if (object && object->lacks_units && !describes_all_counters(layout))
        return fail(error, ERROR_DAMAGED, "%s: " UNABLE_TO_CORRELATE MISSING_UNITS, object->path);
    layout->function_count = layout->functions.count;
    if (!options->bind)
        return true;
    struct batch batch = {layout->functions.items, layout->functions.count,
                          .name_hashes = NAME_HASHES_RIGHT};
    bool ok = options->bind(options->bind_argument, &batch, &layout->runs, error);
    release_functions(layout);
    return ok;
}
