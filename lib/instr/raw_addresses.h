// Raw value data names call targets and vtables by their addresses in one run. These maps turn
// them into name hashes.
#pragma once

#include "base/table.h"
#include "instr/payload.h"
#include "instr/raw_format.h"

// All zeros is an empty map.
struct address_map {
    count_vec addresses; // by record; 0 if the function's is not known
    struct table index;
};

// Appends the addresses of `count` records. The vector has room.
void addresses_gather(count_vec *addresses, const struct raw_record_format *format,
                      const char *records, size_t count);
// Where several records share an address, the first wins. False if there is no memory.
bool address_map_index(struct address_map *map);
// Whether every one of `moved` is its counterpart plus one `shift`, as ASLR leaves them.
bool addresses_moved_together(const count_vec *original, const count_vec *moved, uint64_t *shift);
void address_map_free(struct address_map *map);

struct vtable {
    uint64_t address, name_hash;
    uint32_t size, position;
};

typedef VEC(struct vtable) vtable_vec;

// Reads a profile's vtables in order of address. It is quickest if `vtables` still holds those of
// another run of the same binary.
bool vtables_read(vtable_vec *vtables, const struct raw_header *header, const char *records);

struct value_translation {
    const struct address_map *functions;
    uint64_t shift;              // what this run adds to the map's addresses
    const uint64_t *name_hashes; // by record
    const vtable_vec *vtables;
};

uint64_t vtable_at(const vtable_vec *vtables, uint64_t address);

static inline uint64_t value_translate(const struct value_translation *translation,
                                       enum value_kind kind, uint64_t value) {
    if (kind == VALUE_MEMOP_SIZE)
        return value;
    if (kind == VALUE_VTABLE)
        return vtable_at(translation->vtables, value);
    uint64_t address = value - translation->shift;
    TABLE_FOR (probe, &translation->functions->index, hash_word(0, address))
        if (translation->functions->addresses.items[probe.id] == address)
            return translation->name_hashes[probe.id];
    return 0;
}
