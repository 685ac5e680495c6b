// A name's first entry is filed under the name's digest, and any others under their whole identity.
#include "formats/instr/overlap_table.h"

#define NO_ENTRY UINT32_MAX

enum { PREFETCH_DISTANCE = 8 };

static bool same_name(const struct function *a, const struct function *b) {
    return a->name_hash == b->name_hash && a->name_size == b->name_size;
}

static enum overlap_match find(const struct overlap_table *table, const struct function *key,
                               uint32_t *id) {
    const struct overlap_entry *entries = table->entries.items;
    *id = NO_ENTRY;
    TABLE_FOR (probe, &table->index, key->name_hash)
        if (probe.id < *id && same_name(&entries[probe.id].function, key))
            *id = probe.id;
    if (*id == NO_ENTRY)
        return TABLE_LACKS_NAME;
    if (function_same_structure(&entries[*id].function, key))
        return TABLE_MATCHES;
    TABLE_FOR (probe, &table->index, function_identity_hash(key, key->name_hash)) {
        *id = probe.id;
        if (same_name(&entries[*id].function, key) &&
            function_same_structure(&entries[*id].function, key))
            return TABLE_MATCHES;
    }
    return TABLE_DIFFERS;
}

bool overlap_table_add(struct overlap_table *table, const struct record *record, bool keeps_name) {
    const struct shape *shape = &record->function->shape;
    struct str name = function_name(record->function);
    if (!vec_reserve(&table->entries, 1) || !vec_reserve(&table->counts, shape->counters) ||
        !vec_reserve(&table->values, record->value_count))
        return false;
    struct overlap_entry *entry = &table->entries.items[table->entries.count++];
    entry->function = *record->function;
    entry->function.name = keeps_name ? arena_copy(&table->names, name) : NULL;
    entry->function.name_hash = hash_bytes(name.data, name.size);
    entry->function.shape.bitmap_size = entry->function.shape.is_pseudo = 0;
    entry->first_count = table->counts.count;
    entry->first_site = table->sites;
    if ((keeps_name && !entry->function.name) ||
        __builtin_add_overflow(entry->first_site, shape_sites(shape), &table->sites))
        return false;
    for (size_t i = 0; i < shape->counters; i++)
        table->counts.items[entry->first_count + i] = shape->is_pseudo ? 0 : record->counts[i];
    table->counts.count += shape->counters;
    for (size_t i = 0; i < record->value_count; i++) {
        struct value *value = &table->values.items[table->values.count++];
        *value = record->values[i];
        value->site += entry->first_site - record->first_site;
    }
    return true;
}

// Values are passed in order: `next_value` is at or before the first of `from`.
static void fold(struct overlap_table *table, const struct overlap_entry *into,
                 const struct overlap_entry *from, size_t *next_value) {
    uint64_t *counts = table->counts.items;
    for (size_t i = 0; i < from->function.shape.counters; i++)
        counts[into->first_count + i] =
            saturating_add(counts[into->first_count + i], counts[from->first_count + i]);
    uint32_t end = from->first_site + shape_sites(&from->function.shape);
    for (; *next_value < table->values.count; ++*next_value) {
        struct value *value = &table->values.items[*next_value];
        if (value->site >= end)
            break;
        if (value->site >= from->first_site)
            value->site -= from->first_site - into->first_site;
    }
}

bool overlap_table_index(struct overlap_table *table) {
    struct overlap_entry *entries = table->entries.items;
    size_t count = table->entries.count, next_value = 0;
    if (!table_reserve(&table->index, count))
        return false;
    uint32_t kept = 0, id;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            table_prefetch(&table->index, entries[i + PREFETCH_DISTANCE].function.name_hash);
        const struct function *key = &entries[i].function;
        enum overlap_match match = find(table, key, &id);
        if (match == TABLE_MATCHES) {
            fold(table, &entries[id], &entries[i], &next_value);
            continue;
        }
        table_insert(&table->index,
                     match == TABLE_LACKS_NAME ? key->name_hash
                                               : function_identity_hash(key, key->name_hash),
                     kept);
        entries[kept++] = entries[i];
    }
    table->entries.count = kept;
    return true;
}

static int compare_values(const void *left, const void *right) {
    const struct value *a = left, *b = right;
    if (a->site != b->site)
        return COMPARE(a->site, b->site);
    return a->value != b->value ? COMPARE(a->value, b->value) : COMPARE(b->count, a->count);
}

static void add_up_equal_values(value_vec *values) {
    size_t kept = 0;
    VEC_FOR (value, values) {
        struct value *last = kept ? &values->items[kept - 1] : NULL;
        if (last && last->site == value->site && last->value == value->value &&
            !value->unknown_rank)
            last->count = saturating_add(last->count, value->count);
        else
            values->items[kept++] = *value;
    }
    values->count = kept;
}

bool overlap_table_finish(struct overlap_table *table) {
    value_vec *values = &table->values;
    vec_sort(values, compare_values);
    add_up_equal_values(values);
    if (!values->count)
        return true;
    size_t *starts = table->value_starts =
        array_allocate_zeroed((size_t)table->sites + 1, sizeof *starts);
    if (!starts)
        return false;
    VEC_FOR (value, values)
        starts[value->site + 1]++;
    for (size_t site = 0; site < table->sites; site++)
        starts[site + 1] += starts[site];
    return true;
}

void overlap_table_free(struct overlap_table *table) {
    vec_free(&table->entries);
    table_free(&table->index);
    arena_free(&table->names);
    vec_free(&table->counts);
    vec_free(&table->values);
    free(table->value_starts);
    *table = (struct overlap_table){0};
}

struct record overlap_table_record(const struct overlap_table *table, size_t id) {
    const struct overlap_entry *entry = &table->entries.items[id];
    struct record record = {.function = &entry->function,
                            .counts = table->counts.items + entry->first_count,
                            .first_site = entry->first_site};
    if (table->values.count) {
        const size_t *starts = table->value_starts + entry->first_site;
        record.values = table->values.items + starts[0];
        record.value_count = starts[shape_sites(&entry->function.shape)] - starts[0];
    }
    return record;
}

enum overlap_match overlap_table_find(struct overlap_table *table, const struct function *key,
                                      uint32_t *id) {
    const struct overlap_entry *entries = table->entries.items;
    *id = table->expected;
    bool is_expected = *id < table->entries.count && same_name(&entries[*id].function, key) &&
                       function_same_structure(&entries[*id].function, key);
    enum overlap_match match = is_expected ? TABLE_MATCHES : find(table, key, id);
    if (match == TABLE_MATCHES)
        table->expected = *id + 1;
    return match;
}
