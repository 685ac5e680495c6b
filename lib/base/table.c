#include "base/table.h"

#include "base/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_IDS = 1 << 30 };

bool table_reserve(struct table *table, size_t extra) {
    if (extra > MAX_IDS - table->count)
        return false;
    size_t needed = 2 * (table->count + extra);
    if (needed <= table->capacity)
        return true;
    struct table grown = {.capacity = MAX(table->capacity, 16)};
    while (grown.capacity < needed)
        grown.capacity *= 2;
    // Not calloc: a page that is read before it is written would fault twice.
    grown.cells = array_allocate(grown.capacity, sizeof *grown.cells);
    if (!grown.cells)
        return false;
    table_clear(&grown);
    for (size_t i = 0; i < table->capacity; i++) {
        struct table_cell cell = table->cells[i];
        if (cell.id_plus_one)
            table_insert(&grown, (uint64_t)cell.tag << 32, cell.id_plus_one - 1);
    }
    free(table->cells);
    *table = grown;
    return true;
}

void table_clear(struct table *table) {
    if (table->cells)
        memset(table->cells, 0, table->capacity * sizeof *table->cells);
    table->count = 0;
}

void table_free(struct table *table) {
    free(table->cells);
    *table = (struct table){0};
}

uint64_t hash_bytes(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}
