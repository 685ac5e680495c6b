#include "formats/instr/value_blob.h"

#include "base/cursor.h"
#include "formats/instr/error_texts.h"
#include "formats/instr/raw/addresses.h"

enum { KIND_HEADER_SIZE = 8, ENTRY_SIZE = 16 };

// Returns false if the entries overrun the blob. The payload has room for all that fit.
static bool read_entries(struct cursor *blob, enum value_kind kind, uint32_t sites,
                         const struct value_translation *translation, struct payload *payload) {
    const uint8_t *lengths = (const uint8_t *)cursor_take(blob, round_up_8(sites), 1);
    if (!lengths)
        return false;
    size_t entries = 0;
    for (uint32_t site = 0; site < sites; site++)
        entries += lengths[site];
    const char *entry = cursor_take(blob, entries, ENTRY_SIZE);
    uint32_t first_site = (uint32_t)payload->sites;
    payload->sites += sites;
    if (!entry || !entries)
        return entry;
    struct value *to = payload->values.items + payload->values.count;
    payload->values.count += entries;
    bool swap = blob->swap;
    for (uint32_t site = 0; site < sites; site++) {
        for (unsigned left = lengths[site]; left; left--, entry += ENTRY_SIZE) {
            uint64_t value = load_u64(entry, swap);
            value_init(to++, kind, first_site + site,
                       translation ? value_translate(translation, kind, value) : value,
                       load_u64(entry + 8, swap));
        }
    }
    return true;
}

bool value_blob_read(struct str bytes, bool swap, uint64_t offset,
                     const struct value_translation *translation, struct payload *payload,
                     uint16_t sites[VALUE_KINDS], size_t *size, struct error *error) {
    struct cursor blob = {bytes.data, bytes.size, .swap = swap};
    uint32_t total = cursor_u32(&blob), kinds = cursor_u32(&blob);
    if (blob.failed)
        return fail_at_offset(error, offset, TRUNCATED "value data is missing");
    if (total > bytes.size)
        return fail_at_offset(error, offset, "too much profile data: value data is cut short");
    if (total < VALUE_BLOB_HEADER_SIZE || total % 8)
        return fail_at_offset(error, offset, MALFORMED "total size is not multiples of quadword");
    if (kinds > VALUE_KINDS)
        return fail_at_offset(error, offset, MALFORMED "number of value profile kinds is invalid");
    if (!vec_reserve(&payload->values, total / ENTRY_SIZE))
        return fail_memory(error);

    *size = blob.size = total;
    memset(sites, 0, VALUE_KINDS * sizeof *sites);
    for (uint32_t lowest = 0; kinds; kinds--) {
        uint64_t place = offset + blob.pos;
        uint32_t kind = cursor_u32(&blob), count = cursor_u32(&blob);
        if (!blob.failed && (kind < lowest || kind >= VALUE_KINDS))
            return fail_at_offset(error, place, MALFORMED "value kind is invalid");
        if (count > MAX_SITES_PER_KIND)
            return fail_at_offset(error, place, MALFORMED "more than %d value sites of one kind",
                                  MAX_SITES_PER_KIND);
        if (!read_entries(&blob, kind, count, translation, payload))
            return fail_at_offset(error, place, MALFORMED "value entries overrun their record");
        sites[kind] = (uint16_t)count;
        lowest = kind + 1;
    }
    return !cursor_left(&blob) ||
           fail_at_offset(error, offset, MALFORMED "value data is shorter than its stated size");
}

size_t value_blob_size(const struct record *record, unsigned kinds) {
    const struct shape *shape = &record->function->shape;
    size_t size = VALUE_BLOB_HEADER_SIZE, values = record->value_count;
    for (unsigned kind = 0; kind < kinds; kind++)
        if (shape->sites[kind])
            size += KIND_HEADER_SIZE + (size_t)round_up_8(shape->sites[kind]);
    while (values &&
           record->values[values - 1].site - record->first_site >= shape_sites_before(shape, kinds))
        values--;
    return size + values * ENTRY_SIZE;
}

char *value_blob_write(const struct record *record, unsigned kinds, char *at) {
    char *header = at;
    uint32_t written_kinds = 0;
    at += VALUE_BLOB_HEADER_SIZE;
    for (unsigned kind = 0; kind < kinds; kind++) {
        uint32_t sites = record->function->shape.sites[kind];
        if (!sites)
            continue;
        written_kinds++;
        char *lengths = store_le32(store_le32(at, kind), sites);
        at = lengths + round_up_8(sites);
        store_le64(at - 8, 0);
        struct site_walk walk = site_walk_start(record, kind);
        for (uint32_t i = 0; i < sites; i++) {
            struct site site = site_walk_next(&walk);
            lengths[i] = (char)site.count;
            for (size_t entry = 0; entry < site.count; entry++)
                at = store_le64(store_le64(at, site.values[entry].value), site.values[entry].count);
        }
    }
    store_le32(store_le32(header, (uint32_t)(at - header)), written_kinds);
    return at;
}
