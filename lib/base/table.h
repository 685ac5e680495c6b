// A hash index over items that live in the caller's array. It stores ids, never keys:
//
//     TABLE_FOR (probe, &table, hash)
//         if (equal(&items[probe.id], key))
//             return probe.id;
#pragma once

#include "base/bytes.h"

// All zeros is an empty table.
struct table {
    struct table_cell {
        uint32_t tag;         // the hash's high half, whose low bits also choose the first cell
        uint32_t id_plus_one; // 0: free
    } * cells;
    size_t count, capacity; // the capacity is a power of two, and at least twice the count
};

struct table_probe {
    uint32_t tag, at, id;
};

// Makes room for `extra` more ids. On failure the table is unchanged.
bool table_reserve(struct table *table, size_t extra);
void table_clear(struct table *table);
void table_free(struct table *table);

uint64_t hash_bytes(const void *data, size_t size);

// Folds one more word into a hash. Start from 0.
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static inline struct table_probe table_probe(uint64_t hash) {
    return (struct table_probe){.tag = (uint32_t)(hash >> 32), .at = (uint32_t)(hash >> 32)};
}

static inline bool table_next(const struct table *table, struct table_probe *probe) {
    while (table->capacity) {
        struct table_cell cell = table->cells[probe->at++ & (table->capacity - 1)];
        if (!cell.id_plus_one)
            break;
        if (cell.tag == probe->tag) {
            probe->id = cell.id_plus_one - 1;
            return true;
        }
    }
    return false;
}

// Visits every id that may have been inserted under `hash`.
#define TABLE_FOR(probe, table, hash) \
    for (struct table_probe probe = table_probe(hash); table_next(table, &probe);)

// Needs room from table_reserve. `id` is below UINT32_MAX.
static inline void table_insert(struct table *table, uint64_t hash, uint32_t id) {
    uint32_t tag = (uint32_t)(hash >> 32);
    size_t at = tag & (table->capacity - 1);
    while (table->cells[at].id_plus_one)
        at = (at + 1) & (table->capacity - 1);
    table->cells[at] = (struct table_cell){tag, id + 1};
    table->count++;
}

PREFETCHER table_prefetch(const struct table *table, uint64_t hash) {
    if (table->capacity)
        __builtin_prefetch(&table->cells[(hash >> 32) & (table->capacity - 1)]);
}
