#include "formats/instr/profile.h"

#include "formats/instr/conflicts.h"
#include "formats/instr/site_order.h"

// What one task learns from its names.
struct survey {
    size_t kept; // names, moved to the front of the task's range
    bool has_bitmaps, has_vtable_sites;
    struct digest_tally digests;
    VEC(uint32_t) overflowed; // slots
};

struct finisher {
    struct instr_profile *profile;
    struct sparseness sparseness;
    const uint32_t *first_inputs;
    uint32_t *names;
    struct survey *surveys;
};

// A counting sort. Afterwards each site's values lie between its start and the next site's.
static bool group_values(struct instr_profile *profile, value_vec *values, size_t sites) {
    uint32_t *starts = profile->value_starts = array_allocate_zeroed(sites + 2, sizeof *starts);
    profile->value_counts = array_allocate(sites, sizeof *profile->value_counts);
    value_vec grouped = {0};
    if (!starts || !profile->value_counts || !vec_resize(&grouped, values->count))
        return false;
    VEC_FOR (value, values)
        starts[(size_t)value->site + 2]++;
    for (size_t site = 0; site < sites; site++)
        starts[site + 2] += starts[site + 1];
    VEC_FOR (value, values)
        grouped.items[starts[(size_t)value->site + 1]++] = *value;
    vec_free(values);
    *values = grouped;
    return true;
}

static void settle_values(struct instr_profile *profile, const struct slot *slot,
                          bool *overflowed) {
    const uint32_t *starts = profile->value_starts + slot->starts[SPACE_SITES];
    struct value *values = profile->totals->values.items;
    size_t end = starts[0];
    for (size_t site = 0; site < shape_sites(&slot->function.shape); site++) {
        if (starts[site] == starts[site + 1])
            continue;
        size_t kept =
            site_settle(values + starts[site], starts[site + 1] - starts[site], overflowed);
        memmove(values + end, values + starts[site], kept * sizeof *values);
        end += kept;
    }
    profile->value_counts[slot->starts[SPACE_SITES]] = (uint32_t)(end - starts[0]);
}

// Applies the limits to a record, and says whether anything in it ran.
static bool settle_record(struct instr_profile *profile, const struct slot *slot,
                          bool *overflowed) {
    const struct shape *shape = &slot->function.shape;
    struct record record = payload_record(profile->totals, &slot->function, slot->starts);
    uint64_t *counts = (uint64_t *)record.counts;
    bool has_run = record_has_run(&record);
    bool may_pass = has_run && !shape->is_pseudo && record_count_bits(&record) > COUNT_LIMIT;
    for (size_t i = 0; may_pass && i < shape->counters; i++) {
        *overflowed |= counts[i] > COUNT_LIMIT;
        counts[i] = MIN(counts[i], COUNT_LIMIT);
    }
    if (shape_sites(shape))
        settle_values(profile, slot, overflowed);
    return has_run;
}

// Records ascend by hash, so one walk along the short ones serves each run of long ones.
static bool has_twin_digests(const struct instr_profile *profile, uint32_t first) {
    const struct slot *slots = profile->slots;
    uint32_t twin = first;
    uint64_t last = 0;
    NAME_RECORDS_FOR (id, profile, first) {
        if (hash_sort_of(&slots[id].function) != HASH_LONG_DIGEST)
            continue;
        uint64_t shortened = slots[id].function.hash & SHORT_DIGEST_MASK;
        twin = shortened < last ? first : twin;
        last = shortened;
        while (slots[twin].function.hash < shortened)
            twin = profile->next_of_name[twin];
        if (slots[twin].function.hash == shortened &&
            hash_sort_of(&slots[twin].function) == HASH_SHORT_DIGEST)
            return true;
    }
    return false;
}

// Says whether any record of the name ran.
static bool settle_name(struct instr_profile *profile, uint32_t first, struct survey *survey,
                        bool *ok) {
    bool ran = false;
    NAME_RECORDS_FOR (id, profile, first) {
        const struct slot *slot = &profile->slots[id];
        bool overflowed = false;
        ran |= settle_record(profile, slot, &overflowed);
        *ok &= !overflowed || vec_push(&survey->overflowed, id);
        if (!(profile->flags & FLAG_IR))
            digest_tally_add(&survey->digests, &slot->function);
    }
    if (!(profile->flags & FLAG_IR) && profile->next_of_name[first] != NO_SLOT)
        survey->digests.has_twins |= has_twin_digests(profile, first);
    return ran;
}

static bool is_spared(const struct finisher *finisher, uint32_t first) {
    bool is_spared = false;
    NAME_RECORDS_FOR (id, finisher->profile, first)
        is_spared |= finisher->first_inputs[id] == finisher->sparseness.spared_input;
    return is_spared;
}

static bool settle_names(void *argument, size_t task, struct error *error) {
    struct finisher *finisher = argument;
    struct instr_profile *profile = finisher->profile;
    struct survey survey = {0};
    bool ok = true;
    size_t start = task * NAMES_PER_TASK;
    for (size_t i = start; i < name_task_end(task, profile->name_count); i++) {
        uint32_t first = finisher->names[i];
        bool ran = settle_name(profile, first, &survey, &ok);
        if (!ran && finisher->sparseness.is_sparse && !is_spared(finisher, first))
            continue;
        finisher->names[start + survey.kept++] = first;
        NAME_RECORDS_FOR (id, profile, first) {
            const struct shape *shape = &profile->slots[id].function.shape;
            survey.has_bitmaps |= shape->bitmap_size > 0;
            survey.has_vtable_sites |= shape->sites[VALUE_VTABLE] > 0;
        }
    }
    finisher->surveys[task] = survey;
    return ok || fail_memory(error);
}

static void gather_surveys(struct finisher *finisher, const struct instr_sums *sums,
                           struct diagnostics *diagnostics) {
    struct instr_profile *profile = finisher->profile;
    size_t kept = 0;
    for (size_t task = 0; task < name_tasks(profile->name_count); task++) {
        struct survey *survey = &finisher->surveys[task];
        memmove(finisher->names + kept, finisher->names + task * NAMES_PER_TASK,
                survey->kept * sizeof *finisher->names);
        kept += survey->kept;
        profile->has_bitmaps |= survey->has_bitmaps;
        profile->has_vtable_sites |= survey->has_vtable_sites;
        digest_tally_absorb(&profile->digests, &survey->digests);
        VEC_FOR (id, &survey->overflowed)
            diagnostics_add_finding(
                diagnostics, (struct finding){function_name(&profile->slots[*id].function),
                                              FINDING_OVERFLOW, sums->first_inputs.items[*id]});
        vec_free(&survey->overflowed);
    }
    profile->name_count = kept;
}

bool instr_profile_finish(struct instr_profile *profile, struct catalog *catalog,
                          struct instr_context *context, struct sparseness sparseness,
                          struct pool *pool, struct diagnostics *diagnostics, struct error *error) {
    struct instr_sums *sums = &context->sums;
    table_free(&catalog->index);
    table_free(&sums->value_index);
    traces_finish(&context->traces, &context->trace_limits);
    if (!instr_sums_cover(sums, catalog) || !conflicts_resolve(catalog, sums, diagnostics) ||
        !group_values(profile, &sums->totals.values, catalog->sizes[SPACE_SITES]))
        return fail_memory(error);
    profile->slots = catalog->slots.items;
    profile->names = catalog->names.items;
    profile->name_count = catalog->names.count;
    profile->next_of_name = catalog->next_of_name.items;
    profile->totals = &sums->totals;
    profile->build_ids = &context->build_ids;
    profile->vtable_names = &context->vtable_names;
    profile->traces = &context->traces;

    size_t tasks = name_tasks(profile->name_count);
    struct finisher finisher = {profile, sparseness, sums->first_inputs.items, catalog->names.items,
                                array_allocate_zeroed(tasks, sizeof(struct survey))};
    if (!finisher.surveys)
        return fail_memory(error);
    bool ok = pool_run(pool, tasks, settle_names, &finisher, error);
    gather_surveys(&finisher, sums, diagnostics);
    free(finisher.surveys);
    return ok;
}

void instr_profile_free(struct instr_profile *profile) {
    free(profile->value_starts);
    free(profile->value_counts);
    *profile = (struct instr_profile){0};
}
