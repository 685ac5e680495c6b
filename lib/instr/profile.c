#include "instr/profile.h"

#include "instr/conflicts.h"

// What one task learns from its names.
struct survey {
    size_t kept; // names, moved to the front of the task's range
    size_t filtered;
    bool has_long_hash, has_packed_hash, has_bitmaps, has_vtable_sites;
    unsigned digest_count;
    uint64_t digests[ENOUGH_DIGESTS];
    VEC(uint32_t) overflowed; // slots
};

struct finisher {
    struct profile *profile;
    const struct selection *selection;
    uint32_t *names;
    struct survey *surveys;
};

// A counting sort. Afterwards each site's values lie between its start and the next site's.
static bool group_values(struct profile *profile, value_vec *values, size_t sites) {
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

static int compare_identities(const void *left, const void *right) {
    const struct value *a = left, *b = right;
    return a->value != b->value ? COMPARE(a->value, b->value)
                                : COMPARE(a->unknown_rank, b->unknown_rank);
}

static int compare_counts(const void *left, const void *right) {
    const struct value *a = left, *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : compare_identities(a, b);
}

// Orders and cuts one site, and returns how many values stay. Equal ones come from folded shapes.
static size_t settle_site(struct value *values, size_t count, bool *overflowed) {
    if (count > 1)
        qsort(values, count, sizeof *values, compare_identities);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct && compare_identities(&values[distinct - 1], &values[i]) == 0)
            value_add(&values[distinct - 1], &values[i], 1);
        else
            values[distinct++] = values[i];
        *overflowed |= values[distinct - 1].overflowed;
    }
    if (distinct > 1)
        qsort(values, distinct, sizeof *values, compare_counts);
    return MIN(distinct, MAX_SITE_VALUES);
}

static void settle_values(struct profile *profile, const struct slot *slot, bool *overflowed) {
    const uint32_t *starts = profile->value_starts + slot->starts[SPACE_SITES];
    struct value *values = profile->totals->values.items;
    size_t end = starts[0];
    for (size_t site = 0; site < shape_sites(&slot->function.shape); site++) {
        if (starts[site] == starts[site + 1])
            continue;
        size_t kept =
            settle_site(values + starts[site], starts[site + 1] - starts[site], overflowed);
        memmove(values + end, values + starts[site], kept * sizeof *values);
        end += kept;
    }
    profile->value_counts[slot->starts[SPACE_SITES]] = (uint32_t)(end - starts[0]);
}

// Applies the limits to a record, and says whether anything in it ran.
static bool settle_record(struct profile *profile, const struct slot *slot, bool *overflowed) {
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

// Clang packs up to ten 6-bit codes, each 1 to 32, into a front-end hash, and takes a digest for a
// larger function. With all ten fields in use, one outside that range gives a digest away.
static bool is_digest(uint64_t hash) {
    enum { CODES = 10, CODE_BITS = 6, LAST_CODE = 32 };
    if (!(hash >> (CODES - 1) * CODE_BITS))
        return false;
    for (int i = 0; i < CODES; i++, hash >>= CODE_BITS)
        if ((hash & ((1 << CODE_BITS) - 1)) - 1 >= LAST_CODE)
            return true;
    return false;
}

static void note_digest(struct survey *survey, uint64_t digest) {
    for (unsigned i = 0; i < survey->digest_count; i++)
        if (survey->digests[i] == digest)
            return;
    if (survey->digest_count < ENOUGH_DIGESTS)
        survey->digests[survey->digest_count++] = digest;
}

// Says whether any record of the name ran.
static bool settle_name(struct profile *profile, uint32_t first, struct survey *survey, bool *ok) {
    bool ran = false;
    NAME_RECORDS_FOR (id, profile, first) {
        const struct slot *slot = &profile->slots[id];
        bool overflowed = false;
        ran |= settle_record(profile, slot, &overflowed);
        *ok &= !overflowed || vec_push(&survey->overflowed, id);
        survey->has_long_hash |= slot->function.hash >> 60 != 0;
        survey->has_packed_hash |= slot->function.hash && slot->function.hash <= UINT32_MAX;
        if (survey->digest_count < ENOUGH_DIGESTS && is_digest(slot->function.hash))
            note_digest(survey, slot->function.hash);
    }
    return ran;
}

static bool settle_names(void *argument, size_t task, struct error *error) {
    struct finisher *finisher = argument;
    struct profile *profile = finisher->profile;
    struct survey survey = {0};
    struct name_filter filter;
    if (!name_filter_init(&filter, &finisher->selection->patterns, error))
        return false;
    bool ok = true, has_filter = name_patterns_given(&finisher->selection->patterns);
    size_t start = task * NAMES_PER_TASK;
    for (size_t i = start; i < name_task_end(task, profile->name_count); i++) {
        uint32_t first = finisher->names[i];
        bool ran = settle_name(profile, first, &survey, &ok);
        if (has_filter &&
            !name_filter_keeps(&filter, function_name(&profile->slots[first].function))) {
            survey.filtered++;
            continue;
        }
        if (!ran && finisher->selection->is_sparse)
            continue;
        finisher->names[start + survey.kept++] = first;
        NAME_RECORDS_FOR (id, profile, first) {
            const struct shape *shape = &profile->slots[id].function.shape;
            survey.has_bitmaps |= shape->bitmap_size > 0;
            survey.has_vtable_sites |= shape->sites[VALUE_VTABLE] > 0;
        }
    }
    finisher->surveys[task] = survey;
    name_filter_deinit(&filter);
    return (ok && !filter.failed) || fail_memory(error);
}

static void gather_surveys(struct finisher *finisher, const struct sums *sums,
                           struct remarks *remarks) {
    struct profile *profile = finisher->profile;
    struct survey all = {0};
    for (size_t task = 0; task < name_tasks(profile->name_count); task++) {
        struct survey *survey = &finisher->surveys[task];
        memmove(finisher->names + all.kept, finisher->names + task * NAMES_PER_TASK,
                survey->kept * sizeof *finisher->names);
        all.kept += survey->kept;
        all.filtered += survey->filtered;
        profile->has_long_hash |= survey->has_long_hash;
        profile->has_packed_hash |= survey->has_packed_hash;
        profile->has_bitmaps |= survey->has_bitmaps;
        profile->has_vtable_sites |= survey->has_vtable_sites;
        for (unsigned i = 0; i < survey->digest_count; i++)
            note_digest(&all, survey->digests[i]);
        VEC_FOR (id, &survey->overflowed)
            remarks_add_finding(remarks,
                                (struct finding){function_name(&profile->slots[*id].function),
                                                 FINDING_OVERFLOW, sums->first_inputs.items[*id]});
        vec_free(&survey->overflowed);
    }
    if (name_patterns_given(&finisher->selection->patterns))
        remarks_add_filtered(remarks, all.filtered, profile->name_count);
    profile->name_count = all.kept;
    profile->digests = all.digest_count;
}

bool profile_finish(struct profile *profile, struct catalog *catalog, struct context *context,
                    const struct selection *selection, struct pool *pool, struct remarks *remarks,
                    struct error *error) {
    struct sums *sums = &context->sums;
    table_free(&catalog->index);
    table_free(&sums->value_index);
    traces_finish(&context->traces, &context->trace_limits);
    if (!sums_cover(sums, catalog) || !conflicts_resolve(catalog, sums, remarks) ||
        !group_values(profile, &sums->totals.values, catalog->sizes[SPACE_SITES]))
        return fail_memory(error);
    profile->slots = catalog->slots.items;
    profile->names = catalog->names.items;
    profile->name_count = catalog->names.count;
    profile->next_of_name = catalog->next_of_name.items;
    profile->totals = &sums->totals;
    profile->binary_ids = &context->binary_ids;
    profile->vtable_names = &context->vtable_names;
    profile->traces = &context->traces;

    size_t tasks = name_tasks(profile->name_count);
    struct finisher finisher = {profile, selection, catalog->names.items,
                                array_allocate_zeroed(tasks, sizeof(struct survey))};
    if (!finisher.surveys)
        return fail_memory(error);
    bool ok = pool_run(pool, tasks, settle_names, &finisher, error);
    gather_surveys(&finisher, sums, remarks);
    free(finisher.surveys);
    return ok;
}

void profile_free(struct profile *profile) {
    free(profile->value_starts);
    free(profile->value_counts);
    *profile = (struct profile){0};
}
