// A name's first entry is filed under the name's digest, and any others under their whole identity.
#include "analysis/baseline.h"

#define NO_ENTRY UINT32_MAX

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

// With counts of zero.
static bool add_entry(struct baseline *baseline, const struct function *key, uint64_t filed_under) {
    struct baseline_entry entry = {*key, baseline->counts.count, baseline->sites};
    if (!table_reserve(&baseline->index, 1) || !vec_push(&baseline->entries, entry) ||
        !vec_reserve(&baseline->counts, key->shape.counters) ||
        __builtin_add_overflow(entry.first_site, shape_sites(&key->shape), &baseline->sites))
        return false;
    memset(baseline->counts.items + entry.first_count, 0, key->shape.counters * sizeof(uint64_t));
    baseline->counts.count += key->shape.counters;
    table_insert(&baseline->index, filed_under, (uint32_t)baseline->entries.count - 1);
    return true;
}

bool baseline_add(struct baseline *baseline, const struct record *record) {
    struct function key = key_of(record->function);
    uint32_t id;
    enum baseline_match match = find(baseline, &key, &id);
    if (match != BASELINE_MATCHES) {
        id = (uint32_t)baseline->entries.count;
        if (!add_entry(baseline, &key,
                       match == BASELINE_LACKS_NAME ? key.name_hash : identity_hash(&key)))
            return false;
    }
    const struct baseline_entry *entry = &baseline->entries.items[id];
    uint64_t *counts = baseline->counts.items + entry->first_count;
    for (size_t i = 0; i < shape_extent(&record->function->shape, SPACE_COUNTS); i++)
        counts[i] = saturating_add(counts[i], record->counts[i]);
    for (size_t i = 0; i < record->value_count; i++) {
        struct value value = record->values[i];
        value.site = value.site - record->first_site + entry->first_site;
        if (!vec_push(&baseline->values, value))
            return false;
    }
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

enum baseline_match baseline_find(const struct baseline *baseline, const struct function *function,
                                  struct record *record) {
    struct function key = key_of(function);
    uint32_t id;
    enum baseline_match match = find(baseline, &key, &id);
    if (match != BASELINE_MATCHES)
        return match;
    const struct baseline_entry *entry = &baseline->entries.items[id];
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
