#include "formats/instr/totals.h"

struct totaller {
    const struct instr_profile *profile;
    struct function_totals *totals;
};

static void add_record(struct function_total *function, const struct record *record) {
    const struct shape *shape = &record->function->shape;
    uint64_t digest = hash_word(function->digest, record->function->hash), any = 0;
    digest = hash_word(digest, hash_bytes(shape, sizeof *shape));
    digest =
        hash_word(digest, hash_bytes(record->counts, shape->counters * sizeof *record->counts));
    if (shape->bitmap_size)
        digest = hash_word(digest, hash_bytes(record->bitmap, shape->bitmap_size));
    for (size_t i = 0; i < record->value_count; i++) {
        const struct value *value = &record->values[i];
        digest = hash_word(digest, value->site - record->first_site);
        digest = hash_word(hash_word(digest, value->value), value->count);
    }
    for (size_t i = 0; i < shape->counters; i++) {
        any |= record->counts[i];
        function->total = saturating_add(function->total, shape->is_pseudo ? 0 : record->counts[i]);
    }
    function->digest = digest;
    function->is_covered |= any != 0;
}

static bool spelled_names(void *argument, size_t task, struct error *error) {
    (void)error;
    const struct totaller *totaller = argument;
    const struct instr_profile *profile = totaller->profile;
    for (size_t i = task * NAMES_PER_TASK; i < name_task_end(task, profile->name_count); i++) {
        struct function_total *function = &totaller->totals->functions.items[i];
        *function = (struct function_total){
            .name = function_name(&profile->slots[profile->names[i]].function)};
        NAME_RECORDS_FOR (id, profile, profile->names[i]) {
            struct record record = instr_profile_record(profile, id);
            add_record(function, &record);
        }
    }
    return true;
}

static uint64_t digest_traces(const struct traces *traces) {
    uint64_t digest = traces->seen;
    VEC_FOR (trace, &traces->list)
        digest =
            hash_word(hash_word(digest, trace->weight),
                      hash_bytes(trace->name_hashes, trace->length * sizeof *trace->name_hashes));
    return digest;
}

bool instr_profile_totals(const struct instr_profile *profile, struct pool *pool,
                          struct function_totals *totals, struct error *error) {
    struct totaller totaller = {profile, totals};
    if (!vec_resize(&totals->functions, profile->name_count))
        return fail_memory(error);
    if (!pool_run(pool, name_tasks(profile->name_count), spelled_names, &totaller, error))
        return false;
    // No flag marks a sparse profile, but one function that never ran shows that this is none.
    totals->may_be_sparse = true;
    for (size_t i = 0; i < profile->name_count; i++) {
        struct function_total *function = &totals->functions.items[i];
        totals->may_be_sparse &= function->is_covered;
        exact_sum_add(&totals->total, function->total);
        function->first_hash = (uint32_t)totals->hashes.count;
        NAME_RECORDS_FOR (id, profile, profile->names[i])
            if (!vec_push(&totals->hashes, profile->slots[id].function.hash))
                return fail_memory(error);
        function->hash_count = (uint32_t)totals->hashes.count - function->first_hash;
    }
    // Text cannot say that coverage is of function entries only, and the rest shows in the records.
    totals->kind =
        profile->flags & (FLAG_IR | FLAG_ENTRY_FIRST | FLAG_LOOP_ENTRIES | FLAG_BYTE_COVERAGE);
    totals->other_digest = digest_traces(profile->traces);
    return true;
}

struct headline instr_profile_headline(const struct instr_profile *profile) {
    struct headline totals = {0};
    for (size_t name = 0; name < profile->name_count; name++) {
        NAME_RECORDS_FOR (id, profile, profile->names[name]) {
            struct record record = instr_profile_record(profile, id);
            const struct shape *shape = &record.function->shape;
            if (shape->is_pseudo)
                continue;
            totals.functions++;
            totals.counters += shape->counters;
            for (size_t i = 0; i < shape->counters; i++) {
                totals.total_count = saturating_add(totals.total_count, record.counts[i]);
                totals.max_count = MAX(totals.max_count, record.counts[i]);
            }
        }
    }
    return totals;
}
