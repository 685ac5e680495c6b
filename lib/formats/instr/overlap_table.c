// A name's first entry is filed under the name's digest, and any others under their whole identity.
#include "formats/instr/overlap_table.h"

#define NO_ENTRY UINT32_MAX

enum { PREFETCH_DISTANCE = 8 };

static bool same_name(const struct function *a, const struct function *b) {
    return a->name_hash == b->name_hash && a->name_size == b->name_size;
}

static enum ledger_match find(const struct ledger *ledger, const struct function *key,
                              uint32_t *id) {
    const struct ledger_entry *entries = ledger->entries.items;
    *id = NO_ENTRY;
    TABLE_FOR (probe, &ledger->index, key->name_hash)
        if (probe.id < *id && same_name(&entries[probe.id].function, key))
            *id = probe.id;
    if (*id == NO_ENTRY)
        return LEDGER_LACKS_NAME;
    if (function_same_structure(&entries[*id].function, key))
        return LEDGER_MATCHES;
    TABLE_FOR (probe, &ledger->index, function_identity_hash(key, key->name_hash)) {
        *id = probe.id;
        if (same_name(&entries[*id].function, key) &&
            function_same_structure(&entries[*id].function, key))
            return LEDGER_MATCHES;
    }
    return LEDGER_DIFFERS;
}

bool ledger_add(struct ledger *ledger, const struct record *record, bool keeps_name) {
    const struct shape *shape = &record->function->shape;
    struct str name = function_name(record->function);
    if (!vec_reserve(&ledger->entries, 1) || !vec_reserve(&ledger->counts, shape->counters) ||
        !vec_reserve(&ledger->values, record->value_count))
        return false;
    struct ledger_entry *entry = &ledger->entries.items[ledger->entries.count++];
    entry->function = *record->function;
    entry->function.name = keeps_name ? arena_copy(&ledger->names, name) : NULL;
    entry->function.name_hash = hash_bytes(name.data, name.size);
    entry->function.shape.bitmap_size = entry->function.shape.is_pseudo = 0;
    entry->first_count = ledger->counts.count;
    entry->first_site = ledger->sites;
    if ((keeps_name && !entry->function.name) ||
        __builtin_add_overflow(entry->first_site, shape_sites(shape), &ledger->sites))
        return false;
    for (size_t i = 0; i < shape->counters; i++)
        ledger->counts.items[entry->first_count + i] = shape->is_pseudo ? 0 : record->counts[i];
    ledger->counts.count += shape->counters;
    for (size_t i = 0; i < record->value_count; i++) {
        struct value *value = &ledger->values.items[ledger->values.count++];
        *value = record->values[i];
        value->site += entry->first_site - record->first_site;
    }
    return true;
}

// Values are passed in order: `next_value` is at or before the first of `from`.
static void fold(struct ledger *ledger, const struct ledger_entry *into,
                 const struct ledger_entry *from, size_t *next_value) {
    uint64_t *counts = ledger->counts.items;
    for (size_t i = 0; i < from->function.shape.counters; i++)
        counts[into->first_count + i] =
            saturating_add(counts[into->first_count + i], counts[from->first_count + i]);
    uint32_t end = from->first_site + shape_sites(&from->function.shape);
    for (; *next_value < ledger->values.count; ++*next_value) {
        struct value *value = &ledger->values.items[*next_value];
        if (value->site >= end)
            break;
        if (value->site >= from->first_site)
            value->site -= from->first_site - into->first_site;
    }
}

bool ledger_index(struct ledger *ledger) {
    struct ledger_entry *entries = ledger->entries.items;
    size_t count = ledger->entries.count, next_value = 0;
    if (!table_reserve(&ledger->index, count))
        return false;
    uint32_t kept = 0, id;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            table_prefetch(&ledger->index, entries[i + PREFETCH_DISTANCE].function.name_hash);
        const struct function *key = &entries[i].function;
        enum ledger_match match = find(ledger, key, &id);
        if (match == LEDGER_MATCHES) {
            fold(ledger, &entries[id], &entries[i], &next_value);
            continue;
        }
        table_insert(&ledger->index,
                     match == LEDGER_LACKS_NAME ? key->name_hash
                                                : function_identity_hash(key, key->name_hash),
                     kept);
        entries[kept++] = entries[i];
    }
    ledger->entries.count = kept;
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

bool ledger_finish(struct ledger *ledger) {
    value_vec *values = &ledger->values;
    vec_sort(values, compare_values);
    add_up_equal_values(values);
    if (!values->count)
        return true;
    size_t *starts = ledger->value_starts =
        array_allocate_zeroed((size_t)ledger->sites + 1, sizeof *starts);
    if (!starts)
        return false;
    VEC_FOR (value, values)
        starts[value->site + 1]++;
    for (size_t site = 0; site < ledger->sites; site++)
        starts[site + 1] += starts[site];
    return true;
}

void ledger_free(struct ledger *ledger) {
    vec_free(&ledger->entries);
    table_free(&ledger->index);
    arena_free(&ledger->names);
    vec_free(&ledger->counts);
    vec_free(&ledger->values);
    free(ledger->value_starts);
    *ledger = (struct ledger){0};
}

struct record ledger_record(const struct ledger *ledger, size_t id) {
    const struct ledger_entry *entry = &ledger->entries.items[id];
    struct record record = {.function = &entry->function,
                            .counts = ledger->counts.items + entry->first_count,
                            .first_site = entry->first_site};
    if (ledger->values.count) {
        const size_t *starts = ledger->value_starts + entry->first_site;
        record.values = ledger->values.items + starts[0];
        record.value_count = starts[shape_sites(&entry->function.shape)] - starts[0];
    }
    return record;
}

enum ledger_match ledger_find(struct ledger *ledger, const struct function *key, uint32_t *id) {
    const struct ledger_entry *entries = ledger->entries.items;
    *id = ledger->expected;
    bool is_expected = *id < ledger->entries.count && same_name(&entries[*id].function, key) &&
                       function_same_structure(&entries[*id].function, key);
    enum ledger_match match = is_expected ? LEDGER_MATCHES : find(ledger, key, id);
    if (match == LEDGER_MATCHES)
        ledger->expected = *id + 1;
    return match;
}
