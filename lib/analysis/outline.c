// A name's first entry is filed under the name's digest, and any others under their whole identity.
#include "analysis/outline.h"

#define NO_ENTRY UINT32_MAX

enum { PREFETCH_DISTANCE = 8 };

static bool same_name(const struct function *a, const struct function *b) {
    return a->name_hash == b->name_hash && a->name_size == b->name_size;
}

static bool same_structure(const struct function *a, const struct function *b) {
    return a->hash == b->hash && memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

static uint64_t identity_hash(const struct function *key) {
    return hash_word(hash_word(key->name_hash, key->hash),
                     hash_bytes(&key->shape, sizeof key->shape));
}

static enum outline_match find(const struct outline *outline, const struct function *key,
                               uint32_t *id) {
    const struct outline_entry *entries = outline->entries.items;
    *id = NO_ENTRY;
    TABLE_FOR (probe, &outline->index, key->name_hash)
        if (probe.id < *id && same_name(&entries[probe.id].function, key))
            *id = probe.id;
    if (*id == NO_ENTRY)
        return OUTLINE_LACKS_NAME;
    if (same_structure(&entries[*id].function, key))
        return OUTLINE_MATCHES;
    TABLE_FOR (probe, &outline->index, identity_hash(key)) {
        *id = probe.id;
        if (same_name(&entries[*id].function, key) && same_structure(&entries[*id].function, key))
            return OUTLINE_MATCHES;
    }
    return OUTLINE_DIFFERS;
}

bool outline_add(struct outline *outline, const struct record *record, bool keeps_name) {
    const struct shape *shape = &record->function->shape;
    struct str name = function_name(record->function);
    if (!vec_reserve(&outline->entries, 1) || !vec_reserve(&outline->counts, shape->counters) ||
        !vec_reserve(&outline->values, record->value_count))
        return false;
    struct outline_entry *entry = &outline->entries.items[outline->entries.count++];
    entry->function = *record->function;
    entry->function.name = keeps_name ? arena_copy(&outline->names, name) : NULL;
    entry->function.name_hash = hash_bytes(name.data, name.size);
    entry->function.shape.bitmap_size = entry->function.shape.is_pseudo = 0;
    entry->first_count = outline->counts.count;
    entry->first_site = outline->sites;
    if ((keeps_name && !entry->function.name) ||
        __builtin_add_overflow(entry->first_site, shape_sites(shape), &outline->sites))
        return false;
    for (size_t i = 0; i < shape->counters; i++)
        outline->counts.items[entry->first_count + i] = shape->is_pseudo ? 0 : record->counts[i];
    outline->counts.count += shape->counters;
    for (size_t i = 0; i < record->value_count; i++) {
        struct value *value = &outline->values.items[outline->values.count++];
        *value = record->values[i];
        value->site += entry->first_site - record->first_site;
    }
    return true;
}

// Values are passed in order: `next_value` is at or before the first of `from`.
static void fold(struct outline *outline, const struct outline_entry *into,
                 const struct outline_entry *from, size_t *next_value) {
    uint64_t *counts = outline->counts.items;
    for (size_t i = 0; i < from->function.shape.counters; i++)
        counts[into->first_count + i] =
            saturating_add(counts[into->first_count + i], counts[from->first_count + i]);
    uint32_t end = from->first_site + shape_sites(&from->function.shape);
    for (; *next_value < outline->values.count; ++*next_value) {
        struct value *value = &outline->values.items[*next_value];
        if (value->site >= end)
            break;
        if (value->site >= from->first_site)
            value->site -= from->first_site - into->first_site;
    }
}

bool outline_index(struct outline *outline) {
    struct outline_entry *entries = outline->entries.items;
    size_t count = outline->entries.count, next_value = 0;
    if (!table_reserve(&outline->index, count))
        return false;
    uint32_t kept = 0, id;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            table_prefetch(&outline->index, entries[i + PREFETCH_DISTANCE].function.name_hash);
        const struct function *key = &entries[i].function;
        enum outline_match match = find(outline, key, &id);
        if (match == OUTLINE_MATCHES) {
            fold(outline, &entries[id], &entries[i], &next_value);
            continue;
        }
        table_insert(&outline->index,
                     match == OUTLINE_LACKS_NAME ? key->name_hash : identity_hash(key), kept);
        entries[kept++] = entries[i];
    }
    outline->entries.count = kept;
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

bool outline_finish(struct outline *outline) {
    value_vec *values = &outline->values;
    vec_sort(values, compare_values);
    add_up_equal_values(values);
    if (!values->count)
        return true;
    size_t *starts = outline->value_starts =
        array_allocate_zeroed((size_t)outline->sites + 1, sizeof *starts);
    if (!starts)
        return false;
    VEC_FOR (value, values)
        starts[value->site + 1]++;
    for (size_t site = 0; site < outline->sites; site++)
        starts[site + 1] += starts[site];
    return true;
}

void outline_free(struct outline *outline) {
    vec_free(&outline->entries);
    table_free(&outline->index);
    arena_free(&outline->names);
    vec_free(&outline->counts);
    vec_free(&outline->values);
    free(outline->value_starts);
    *outline = (struct outline){0};
}

struct record outline_record(const struct outline *outline, size_t id) {
    const struct outline_entry *entry = &outline->entries.items[id];
    struct record record = {.function = &entry->function,
                            .counts = outline->counts.items + entry->first_count,
                            .first_site = entry->first_site};
    if (outline->values.count) {
        const size_t *starts = outline->value_starts + entry->first_site;
        record.values = outline->values.items + starts[0];
        record.value_count = starts[shape_sites(&entry->function.shape)] - starts[0];
    }
    return record;
}

enum outline_match outline_find(struct outline *outline, const struct function *key, uint32_t *id) {
    const struct outline_entry *entries = outline->entries.items;
    *id = outline->expected;
    bool is_expected = *id < outline->entries.count && same_name(&entries[*id].function, key) &&
                       same_structure(&entries[*id].function, key);
    enum outline_match match = is_expected ? OUTLINE_MATCHES : find(outline, key, id);
    if (match == OUTLINE_MATCHES)
        outline->expected = *id + 1;
    return match;
}
