#include "instr/raw_addresses.h"

void addresses_gather(count_vec *addresses, const struct raw_record_format *format,
                      const char *records, size_t count) {
    const struct raw_record_format copy = *format; // so that the stores cannot alias it
    uint64_t *to = addresses->items + addresses->count;
    for (size_t i = 0; i < count; i++)
        to[i] = raw_load_pointer(&copy, records + i * copy.size + copy.address);
    addresses->count += count;
}

bool address_map_index(struct address_map *map) {
    const uint64_t *addresses = map->addresses.items;
    table_clear(&map->index);
    if (!table_reserve(&map->index, map->addresses.count))
        return false;
    for (size_t i = 0; i < map->addresses.count; i++) {
        if (!addresses[i])
            continue;
        uint64_t hash = hash_word(0, addresses[i]);
        bool is_taken = false;
        TABLE_FOR (probe, &map->index, hash)
            is_taken |= addresses[probe.id] == addresses[i];
        if (!is_taken)
            table_insert(&map->index, hash, (uint32_t)i);
    }
    return true;
}

bool addresses_moved_together(const count_vec *original, const count_vec *moved, uint64_t *shift) {
    const uint64_t *from = original->items, *to = moved->items;
    size_t first = 0;
    while (first < original->count && !from[first])
        first++;
    uint64_t step = first < original->count ? to[first] - from[first] : 0, differences = 0;
    for (size_t i = 0; i < original->count; i++)
        differences |= (to[i] ^ (from[i] ? from[i] + step : 0)) | (!to[i] ^ !from[i]);
    *shift = step;
    return !differences;
}

void address_map_free(struct address_map *map) {
    vec_free(&map->addresses);
    table_free(&map->index);
}

static int compare_vtables(const void *left, const void *right) {
    const struct vtable *a = left, *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address)
                                    : COMPARE(b->position, a->position);
}

bool vtables_read(vtable_vec *vtables, const struct raw_header *header, const char *records) {
    const struct raw_record_format *format = &header->record;
    size_t count = (size_t)header->vtable_count;
    bool keeps_order = vtables->count == count, is_sorted = true;
    if (!vec_resize(vtables, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct vtable *vtable = &vtables->items[i];
        uint32_t position = keeps_order ? vtable->position : (uint32_t)i;
        const char *at = records + (size_t)position * header->vtable_size;
        *vtable = (struct vtable){.name_hash = load_u64(at, format->swap),
                                  .address = raw_load_pointer(format, at + 8),
                                  .size = load_u32(at + 8 + format->pointer_size, format->swap),
                                  .position = position};
        is_sorted &= i == 0 || compare_vtables(vtable - 1, vtable) < 0;
    }
    if (!is_sorted)
        vec_sort(vtables, compare_vtables);
    return true;
}

// Among vtables at one address, the file's first sorts last, and so is the one found.
uint64_t vtable_at(const vtable_vec *vtables, uint64_t address) {
    size_t low = 0, high = vtables->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (vtables->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct vtable *below = low ? &vtables->items[low - 1] : NULL;
    return below && address - below->address < below->size ? below->name_hash : 0;
}
