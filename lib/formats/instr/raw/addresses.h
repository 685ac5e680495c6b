// Raw value data names call targets and vtables by their addresses in one run. These maps turn
// them into name hashes.
#pragma once

#include "base/table.h"
#include "formats/instr/payload.h"
#include "formats/instr/raw/format.h"

// All zeros is an empty map.
struct address_map {
    count_vec addresses; // by record; 0 if the function's is not known
    struct table index;
};

// Appends the addresses of `count` records. The vector has room.
void addresses_gather(count_vec *addresses, const struct raw_record_format *format,
                      const char *records, size_t count);
// Both return false if there is no memory. Where several records share an address, the first wins.
// Indexes every record, and sets the addresses of those that lose to 0.
bool address_map_index(struct address_map *map);
// For another run of the binary of `known`. ASLR moves most functions by one `shift`, so this
// indexes only the others, such as those that a program and its shared library both define.
bool address_map_index_strays(struct address_map *map, const struct address_map *known,
                              uint64_t *shift);
void address_map_free(struct address_map *map);

#define NO_RECORD UINT32_MAX

static inline uint32_t address_map_find(const struct address_map *map, uint64_t address) {
    TABLE_FOR (probe, &map->index, hash_word(0, address))
        if (map->addresses.items[probe.id] == address)
            return probe.id;
    return NO_RECORD;
}

struct vtable {
    uint64_t address, name_hash;
    uint32_t size, position;
};

typedef VEC(struct vtable) vtable_vec;

// Reads a profile's vtables in order of address. It is quickest if `vtables` still holds those of
// another run of the same binary.
bool vtables_read(vtable_vec *vtables, const struct raw_header *header, const char *records);

struct value_translation {
    const struct address_map *known, *own; // of the layout's run, and of this one
    uint64_t shift;                        // what this run adds to the known addresses
    const uint64_t *name_hashes;           // by record
    const vtable_vec *vtables;
};

uint64_t vtable_at(const vtable_vec *vtables, uint64_t address);

static inline uint64_t value_translate(const struct value_translation *translation,
                                       enum value_kind kind, uint64_t value) {
    if (kind == VALUE_MEMOP_SIZE)
        return value;
    if (kind == VALUE_VTABLE)
        return vtable_at(translation->vtables, value);
    uint32_t moved = address_map_find(translation->known, value - translation->shift);
    if (moved != NO_RECORD && (!value || translation->own->addresses.items[moved] != value))
        moved = NO_RECORD;
    uint32_t stray = address_map_find(translation->own, value), record = MIN(moved, stray);
    return record == NO_RECORD ? 0 : translation->name_hashes[record];
}
