// A profile shows its arrays as constant, but they are the merge's own and lie on the heap.
#include "formats/instr/profile_edits.h"

bool instr_profile_mark_pseudo(struct instr_profile *profile, uint32_t id, uint64_t mark) {
    struct slot *slot = (struct slot *)&profile->slots[id];
    count_vec *pseudo = &((struct payload *)profile->totals)->pseudo_counts;
    size_t start = pseudo->count, count = slot->function.shape.counters;
    if (count > UINT32_MAX - start ||
        !vec_append(pseudo, instr_profile_record(profile, id).counts, count))
        return false;
    pseudo->items[start] = mark;
    slot->starts[SPACE_PSEUDO_COUNTS] = (uint32_t)start;
    slot->function.shape.is_pseudo = true;
    return true;
}

void instr_profile_scale_record(struct instr_profile *profile, uint32_t id, uint64_t numerator,
                                uint64_t denominator) {
    struct record record = instr_profile_record(profile, id);
    uint64_t *counts = (uint64_t *)record.counts;
    struct value *values = (struct value *)record.values;
    for (size_t i = 0; i < record.function->shape.counters; i++)
        counts[i] = MIN(saturating_multiply(counts[i], numerator) / denominator, COUNT_LIMIT);
    for (size_t i = 0; i < record.value_count; i++)
        values[i].count = saturating_multiply(values[i].count, numerator) / denominator;
}

static bool has_run(const struct instr_profile *profile, uint32_t first) {
    NAME_RECORDS_FOR (id, profile, first) {
        struct record record = instr_profile_record(profile, id);
        if (record_has_run(&record))
            return true;
    }
    return false;
}

void instr_profile_make_sparse(struct instr_profile *profile) {
    uint32_t *names = (uint32_t *)profile->names;
    size_t kept = 0;
    for (size_t i = 0; i < profile->name_count; i++)
        if (has_run(profile, names[i]))
            names[kept++] = names[i];
    profile->name_count = kept;
}
