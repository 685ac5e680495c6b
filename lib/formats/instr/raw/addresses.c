#include "formats/instr/raw/addresses.h"

void addresses_gather(count_vec *addresses, const struct raw_record_format *format,
                      const char *records, size_t count) {
    const struct raw_record_format copy = *format; // so that the stores cannot alias it
    uint64_t *to = addresses->items + addresses->count;
    for (size_t i = 0; i < count; i++)
        to[i] = raw_load_pointer(&copy, records + i * copy.size + copy.address);
    addresses->count += count;
}

// Says whether the record is the first with its address. The index has room.
static bool enter(struct address_map *map, size_t record) {
    uint64_t address = map->addresses.items[record];
    if (address_map_find(map, address) != NO_RECORD)
        return false;
    table_insert(&map->index, hash_word(0, address), (uint32_t)record);
    return true;
}

bool address_map_index(struct address_map *map) {
    if (!table_reserve(&map->index, map->addresses.count))
        return false;
    for (size_t i = 0; i < map->addresses.count; i++)
        if (map->addresses.items[i] && !enter(map, i))
            map->addresses.items[i] = 0;
    return true;
}

// By a majority vote over a sample. A wrong answer costs only time.
static uint64_t usual_shift(const uint64_t *from, const uint64_t *to, size_t count) {
    enum { SAMPLES = 64 };
    uint64_t shift = 0;
    for (size_t i = 0, lead = 0; i < count; i += count / SAMPLES + 1) {
        if (!from[i])
            continue;
        shift = lead ? shift : to[i] - from[i];
        lead = to[i] - from[i] == shift ? lead + 1 : lead - 1;
    }
    return shift;
}

bool address_map_index_strays(struct address_map *map, const struct address_map *known,
                              uint64_t *shift) {
    const uint64_t *from = known->addresses.items, *to = map->addresses.items;
    size_t count = known->addresses.count;
    uint64_t step = *shift = usual_shift(from, to, count);
    table_clear(&map->index);
    for (size_t i = 0; i < count; i++) {
        // Without a branch on `from`: which functions have an address cannot be predicted.
        if (to[i] == ((from[i] + step) & -(uint64_t)(from[i] != 0)) || !to[i])
            continue;
        if (!table_reserve(&map->index, 1))
            return false;
        enter(map, i);
    }
    return true;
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
    const struct vtable *below = vtables->items;
    if (!vtables->count || below->address > address)
        return 0;
    // A binary search without branches, each of which would be a coin toss.
    for (size_t count = vtables->count; count > 1; count -= count / 2)
        below += below[count / 2].address <= address ? count / 2 : 0;
    return address - below->address < below->size ? below->name_hash : 0;
}
