// A name's first entry is filed under the name's digest, and any others under their whole identity.
#include "analysis/baseline.h"

#define NO_ENTRY UINT32_MAX

enum { PREFETCH_DISTANCE = 8 };

static struct function key_of(const struct function *function) {
    struct function key = *function;
    key.name = NULL;
    key.name_hash = hash_bytes(function->name, function->name_size);
    key.shape.bitmap_size = 0;
    key.shape.is_pseudo = false;
    return key;
}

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

static enum baseline_match find(const struct baseline *baseline, const struct function *key,
                                uint32_t *id) {
    const struct baseline_entry *entries = baseline->entries.items;
    *id = NO_ENTRY;
    TABLE_FOR (probe, &baseline->index, key->name_hash)
        if (probe.id < *id && same_name(&entries[probe.id].function, key))
            *id = probe.id;
    if (*id == NO_ENTRY)
        return BASELINE_LACKS_NAME;
    if (same_structure(&entries[*id].function, key))
        return BASELINE_MATCHES;
    TABLE_FOR (probe, &baseline->index, identity_hash(key)) {
        *id = probe.id;
        if (same_name(&entries[*id].function, key) && same_structure(&entries[*id].function, key))
            return BASELINE_MATCHES;
    }
    return BASELINE_DIFFERS;
}

bool baseline_add(struct baseline *baseline, const struct record *record) {
    const struct shape *shape = &record->function->shape;
    struct baseline_entry entry = {key_of(record->function), baseline->counts.count,
                                   baseline->sites};
    if (!vec_push(&baseline->entries, entry) || !vec_reserve(&baseline->counts, shape->counters) ||
        !vec_reserve(&baseline->values, record->value_count) ||
        __builtin_add_overflow(entry.first_site, shape_sites(shape), &baseline->sites))
        return false;
    for (size_t i = 0; i < shape->counters; i++)
        baseline->counts.items[entry.first_count + i] = shape->is_pseudo ? 0 : record->counts[i];
    baseline->counts.count += shape->counters;
    for (size_t i = 0; i < record->value_count; i++) {
        struct value *value = &baseline->values.items[baseline->values.count++];
        *value = record->values[i];
        value->site += entry.first_site - record->first_site;
    }
    return true;
}

// Values are passed in order: `next_value` is at or before the first of `from`.
static void fold(struct baseline *baseline, const struct baseline_entry *into,
                 const struct baseline_entry *from, size_t *next_value) {
    uint64_t *counts = baseline->counts.items;
    for (size_t i = 0; i < from->function.shape.counters; i++)
        counts[into->first_count + i] =
            saturating_add(counts[into->first_count + i], counts[from->first_count + i]);
    uint32_t end = from->first_site + shape_sites(&from->function.shape);
    for (; *next_value < baseline->values.count; ++*next_value) {
        struct value *value = &baseline->values.items[*next_value];
        if (value->site >= end)
            break;
        if (value->site >= from->first_site)
            value->site -= from->first_site - into->first_site;
    }
}

static bool index_entries(struct baseline *baseline) {
    struct baseline_entry *entries = baseline->entries.items;
    size_t count = baseline->entries.count, next_value = 0;
    if (!table_reserve(&baseline->index, count))
        return false;
    uint32_t kept = 0, id;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            table_prefetch(&baseline->index, entries[i + PREFETCH_DISTANCE].function.name_hash);
        const struct function *key = &entries[i].function;
        enum baseline_match match = find(baseline, key, &id);
        if (match == BASELINE_MATCHES) {
            fold(baseline, &entries[id], &entries[i], &next_value);
            continue;
        }
        table_insert(&baseline->index,
                     match == BASELINE_LACKS_NAME ? key->name_hash : identity_hash(key), kept);
        entries[kept++] = entries[i];
    }
    baseline->entries.count = kept;
    return true;
}

int baseline_value_order(const void *left, const void *right) {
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

bool baseline_finish(struct baseline *baseline) {
    value_vec *values = &baseline->values;
    if (!index_entries(baseline))
        return false;
    vec_sort(values, baseline_value_order);
    add_up_equal_values(values);
    if (!values->count)
        return true;
    size_t *starts = baseline->value_starts =
        array_allocate_zeroed((size_t)baseline->sites + 1, sizeof *starts);
    if (!starts)
        return false;
    VEC_FOR (value, values)
        starts[value->site + 1]++;
    for (size_t site = 0; site < baseline->sites; site++)
        starts[site + 1] += starts[site];
    return true;
}

void baseline_free(struct baseline *baseline) {
    vec_free(&baseline->entries);
    table_free(&baseline->index);
    vec_free(&baseline->counts);
    vec_free(&baseline->values);
    free(baseline->value_starts);
    *baseline = (struct baseline){0};
}

enum baseline_match baseline_find(struct baseline *baseline, const struct function *function,
                                  struct record *record) {
    struct function key = key_of(function);
    const struct baseline_entry *entries = baseline->entries.items;
    uint32_t id = baseline->expected;
    bool is_expected = id < baseline->entries.count && same_name(&entries[id].function, &key) &&
                       same_structure(&entries[id].function, &key);
    enum baseline_match match = is_expected ? BASELINE_MATCHES : find(baseline, &key, &id);
    if (match != BASELINE_MATCHES)
        return match;
    baseline->expected = id + 1;
    const struct baseline_entry *entry = &entries[id];
    *record = (struct record){.function = &entry->function,
                              .counts = baseline->counts.items + entry->first_count,
                              .first_site = entry->first_site};
    if (baseline->values.count) {
        const size_t *starts = baseline->value_starts + entry->first_site;
        record->values = baseline->values.items + starts[0];
        record->value_count = starts[shape_sites(&key.shape)] - starts[0];
    }
    return match;
}
