#include "base/strset.h"

static bool find(const struct strset *set, struct str text, uint64_t hash, uint32_t *id) {
    TABLE_FOR (probe, &set->index, hash) {
        if (str_equal(set->strings.items[probe.id], text)) {
            if (id)
                *id = probe.id;
            return true;
        }
    }
    return false;
}

bool strset_find(const struct strset *set, struct str text, uint32_t *id) {
    return find(set, text, hash_bytes(text.data, text.size), id);
}

bool strset_add(struct strset *set, struct str text, uint32_t *id) {
    uint64_t hash = hash_bytes(text.data, text.size);
    if (find(set, text, hash, id))
        return true;
    uint32_t next = (uint32_t)set->strings.count;
    struct str copy = {arena_copy(&set->text, text), text.size};
    if (!copy.data || !table_reserve(&set->index, 1) || !vec_push(&set->strings, copy))
        return false;
    table_insert(&set->index, hash, next);
    if (id)
        *id = next;
    return true;
}

bool strset_add_all(struct strset *set, const struct strset *from) {
    VEC_FOR (text, &from->strings)
        if (!strset_add(set, *text, NULL))
            return false;
    return true;
}

static int compare_strings(const void *a, const void *b) {
    return str_compare(*(const struct str *)a, *(const struct str *)b);
}

struct str *strset_sorted(const struct strset *set) {
    struct str *sorted = array_allocate(set->strings.count, sizeof *sorted);
    if (sorted && set->strings.count) {
        memcpy(sorted, set->strings.items, set->strings.count * sizeof *sorted);
        qsort(sorted, set->strings.count, sizeof *sorted, compare_strings);
    }
    return sorted;
}

void strset_free(struct strset *set) {
    vec_free(&set->strings);
    table_free(&set->index);
    arena_free(&set->text);
}
