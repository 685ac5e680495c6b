// Only the base profile's counts are held in memory. The test profile streams by twice: for its
// totals, while the base is loaded, and then record by record against the base.
#include "analysis/overlap.h"

#include "analysis/baseline.h"
#include "instr/reader.h"

struct comparer {
    const struct overlap_request *request;
    struct pool *pool;
    struct overlap *result;
    struct baseline baseline;
    value_vec test_site;
};

// One pass over one profile. Its visitor gives false if there is no memory.
struct pass {
    struct comparer *comparer;
    struct source *source;
    const char *path;
    bool (*visit)(struct pass *pass, const struct record *record, bool is_chosen);
    uint64_t sums[MEASURES]; // of the chosen records, once it has run
};

// Pseudo counts are labels, and add nothing.
static void add_sums(uint64_t sums[MEASURES], const struct record *record) {
    uint64_t edges = sums[MEASURE_EDGES];
    for (size_t i = 0; i < shape_extent(&record->function->shape, SPACE_COUNTS); i++)
        edges = saturating_add(edges, record->counts[i]);
    sums[MEASURE_EDGES] = edges;
    size_t at = 0;
    for (enum value_kind kind = 0; at < record->value_count && kind < VALUE_KINDS; kind++) {
        uint32_t end = record->first_site + shape_sites_before(&record->function->shape, kind + 1);
        uint64_t *sum = &sums[MEASURE_FIRST_VALUES + kind];
        for (; at < record->value_count && record->values[at].site < end; at++)
            *sum = saturating_add(*sum, record->values[at].count);
    }
}

static double share(uint64_t count, uint64_t sum) {
    return sum ? (double)count / (double)sum : 0;
}

static double smaller_share(uint64_t base, uint64_t test, const struct overlap_measure *measure) {
    double of_base = share(base, measure->base_sum), of_test = share(test, measure->test_sum);
    return MIN(of_base, of_test);
}

static bool sort_site(struct site site, value_vec *sorted) {
    sorted->count = 0;
    if (!vec_append(sorted, site.values, site.count))
        return false;
    vec_sort(sorted, baseline_value_order);
    return true;
}

// Unknown targets all have the value 0, and so pair up largest with largest.
static double site_overlap(struct site base, const value_vec *test,
                           const struct overlap_measure *measure) {
    double overlap = 0;
    for (size_t i = 0, j = 0; i < base.count && j < test->count;) {
        const struct value *a = &base.values[i], *b = &test->items[j];
        if (a->value == b->value)
            overlap += smaller_share(a->count, b->count, measure);
        i += a->value <= b->value;
        j += a->value >= b->value;
    }
    return overlap;
}

// Adds to each measure's overlap, by its own sums. False if there is no memory.
static bool add_overlap(struct comparer *comparer, const struct record *base,
                        const struct record *test, struct overlap_measure measures[MEASURES]) {
    double edges = 0;
    for (size_t i = 0; i < base->function->shape.counters; i++)
        edges += smaller_share(base->counts[i], test->counts[i], &measures[MEASURE_EDGES]);
    measures[MEASURE_EDGES].overlap += edges;
    for (enum value_kind kind = 0; test->value_count && kind < VALUE_KINDS; kind++) {
        struct overlap_measure *measure = &measures[MEASURE_FIRST_VALUES + kind];
        struct site_walk in_base = site_walk_start(base, kind);
        struct site_walk in_test = site_walk_start(test, kind);
        for (size_t left = test->function->shape.sites[kind]; left; left--) {
            if (!sort_site(site_walk_next(&in_test), &comparer->test_site))
                return false;
            measure->overlap +=
                site_overlap(site_walk_next(&in_base), &comparer->test_site, measure);
        }
    }
    return true;
}

static void set_sums(struct overlap_measure measures[MEASURES], const uint64_t base[MEASURES],
                     const uint64_t test[MEASURES]) {
    for (size_t i = 0; i < MEASURES; i++)
        measures[i] = (struct overlap_measure){.base_sum = base[i], .test_sum = test[i]};
}

static bool is_reported(const struct overlap_request *request, const struct record *test) {
    for (size_t i = 0; i < test->function->shape.counters; i++)
        if (test->counts[i] >= request->cutoff)
            return true;
    return request->name_part.size && memmem(test->function->name, test->function->name_size,
                                             request->name_part.data, request->name_part.size);
}

static bool compare_shared(struct comparer *comparer, const struct record *base,
                           const struct record *test, const uint64_t test_sums[MEASURES]) {
    const struct overlap_request *request = comparer->request;
    if (!add_overlap(comparer, base, test, comparer->result->measures))
        return false;
    if (!is_reported(request, test))
        return true;
    uint64_t base_sums[MEASURES] = {0};
    struct overlap_measure measures[MEASURES];
    add_sums(base_sums, base);
    set_sums(measures, base_sums, test_sums);
    if (!add_overlap(comparer, base, test, measures))
        return false;
    request->on_function(request->argument, test->function, measures);
    return true;
}

static void count_unshared(struct overlap *result, bool is_unique, const uint64_t sums[MEASURES]) {
    ++*(is_unique ? &result->unique : &result->mismatched);
    for (size_t i = 0; i < MEASURES; i++) {
        struct overlap_measure *measure = &result->measures[i];
        *(is_unique ? &measure->unique : &measure->mismatched) += share(sums[i], measure->test_sum);
    }
}

static bool compare_record(struct pass *pass, const struct record *test, bool is_chosen) {
    struct comparer *comparer = pass->comparer;
    struct overlap *result = comparer->result;
    if (!is_chosen && !comparer->request->includes_other_pass)
        return true;
    result->of_other_pass += !is_chosen;
    uint64_t sums[MEASURES] = {0};
    add_sums(sums, test);
    struct record base;
    enum baseline_match match = baseline_find(&comparer->baseline, test->function, &base);
    bool ran = sums[MEASURE_EDGES];
    // For a function that never ran, the name is enough.
    if (match == BASELINE_LACKS_NAME || (ran && match == BASELINE_DIFFERS)) {
        count_unshared(result, match == BASELINE_LACKS_NAME, sums);
        return true;
    }
    result->shared++;
    return !ran || compare_shared(comparer, &base, test, sums);
}

static bool sum_record(struct pass *pass, const struct record *record, bool is_chosen) {
    if (is_chosen)
        add_sums(pass->sums, record);
    return true;
}

static bool keep_record(struct pass *pass, const struct record *record, bool is_chosen) {
    return sum_record(pass, record, is_chosen) && baseline_add(&pass->comparer->baseline, record);
}

static bool visit_records(struct pass *pass, struct reader *reader, struct error *error) {
    bool is_ir = reader->facts.flags & FLAG_IR;
    bool wants_context = pass->comparer->request->context_sensitive;
    struct record record;
    enum read_result result;
    while ((result = reader_next(reader, &record, error)) == READ_MORE) {
        bool has_context = record.function->hash & HASH_CONTEXT_SENSITIVE;
        if (!pass->visit(pass, &record, !is_ir || has_context == wants_context))
            return fail_memory(error);
    }
    return result == READ_END;
}

static bool run_pass(void *passes, size_t index, struct error *error) {
    struct pass *shared = (struct pass *)passes + index;
    struct pass pass = *shared; // sums that shared a cache line would slow both threads
    struct reader reader = {0};
    struct reader_options options = {.pool = pass.comparer->pool};
    bool ok =
        reader_open(&reader, pass.source, &options, error) && visit_records(&pass, &reader, error);
    reader_free(&reader);
    *shared = pass;
    if (!ok)
        error_prefix(error, pass.path);
    return ok;
}

bool overlap_measure(const struct overlap_request *request, struct pool *pool,
                     struct overlap *result, struct error *error) {
    struct comparer comparer = {request, pool, .result = result};
    struct pass totals[] = {
        {&comparer, request->base, request->base_path, .visit = keep_record},
        {&comparer, request->test, request->test_path, .visit = sum_record},
    };
    struct pass pairing = {&comparer, request->test, request->test_path, .visit = compare_record};
    *result = (struct overlap){0};
    bool ok = pool_run(pool, COUNT_OF(totals), run_pass, totals, error) &&
              (baseline_finish(&comparer.baseline) || fail_memory(error));
    set_sums(result->measures, totals[0].sums, totals[1].sums);
    ok = ok && run_pass(&pairing, 0, error);
    vec_free(&comparer.test_site);
    baseline_free(&comparer.baseline);
    return ok;
}
