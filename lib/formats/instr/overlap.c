#include "formats/instr/overlap.h"

#include "base/text.h"
#include "formats/instr/overlap_table.h"
#include "formats/instr/reader.h"

enum { BASE, TEST, SIDES };

struct side {
    struct overlap_table table; // the test profile's has the names of the functions to report
    uint64_t sums[MEASURES];    // over the pass that was asked for
    bool is_ir;
};

struct comparer {
    const struct overlap_request *request;
    struct pool *pool;
    struct side sides[SIDES];
};

static bool is_of_chosen_pass(const struct overlap_request *request, const struct side *side,
                              const struct function *function) {
    return function_is_in_pass(function, side->is_ir, request->context_sensitive);
}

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

static bool is_reported(const struct overlap_request *request, const struct record *test) {
    for (size_t i = 0; i < shape_extent(&test->function->shape, SPACE_COUNTS); i++)
        if (test->counts[i] >= request->cutoff)
            return true;
    return request->name_part.size && text_find(function_name(test->function), request->name_part);
}

static bool read_records(const struct overlap_request *request, struct instr_reader *reader,
                         bool is_test, struct side *side, struct error *error) {
    side->is_ir = reader->traits.flags & FLAG_IR;
    struct record record;
    enum read_result result;
    while ((result = instr_reader_next(reader, &record, error)) == READ_MORE) {
        if (is_of_chosen_pass(request, side, record.function))
            add_sums(side->sums, &record);
        if (!overlap_table_add(&side->table, &record, is_test && is_reported(request, &record)))
            return fail_memory(error);
    }
    return result == READ_END && (((is_test || overlap_table_index(&side->table)) &&
                                   overlap_table_finish(&side->table)) ||
                                  fail_memory(error));
}

static bool load_side(void *argument, size_t index, struct error *error) {
    struct comparer *comparer = argument;
    const struct overlap_request *request = comparer->request;
    bool is_test = index == TEST;
    struct side side = {0}; // apart from the other thread's, with which it would share a cache line
    struct instr_reader reader = {0};
    bool ok =
        instr_reader_open(
            &reader, is_test ? request->test : request->base,
            &(struct instr_reader_options){.pool = comparer->pool, .is_for_sums = true}, error) &&
        read_records(request, &reader, is_test, &side, error);
    instr_reader_free(&reader);
    comparer->sides[index] = side;
    if (!ok)
        error_prefix(error, is_test ? request->test_path : request->base_path);
    return ok;
}

static double share(uint64_t count, uint64_t sum) {
    return sum ? (double)count / (double)sum : 0;
}

static double smaller_share(uint64_t base, uint64_t test, const struct overlap_measure *measure) {
    double of_base = share(base, measure->base_sum), of_test = share(test, measure->test_sum);
    return MIN(of_base, of_test);
}

// Unknown targets all have the value 0, and so pair up largest with largest.
static double site_overlap(struct site base, struct site test,
                           const struct overlap_measure *measure) {
    double overlap = 0;
    for (size_t i = 0, j = 0; i < base.count && j < test.count;) {
        const struct value *a = &base.values[i], *b = &test.values[j];
        if (a->value == b->value)
            overlap += smaller_share(a->count, b->count, measure);
        i += a->value <= b->value;
        j += a->value >= b->value;
    }
    return overlap;
}

// Adds to each measure's overlap, by its own sums.
static void add_overlap(struct overlap_measure measures[MEASURES], const struct record *base,
                        const struct record *test) {
    const struct shape *shape = &test->function->shape;
    double edges = 0;
    for (size_t i = 0; i < shape->counters; i++)
        edges += smaller_share(base->counts[i], test->counts[i], &measures[MEASURE_EDGES]);
    measures[MEASURE_EDGES].overlap += edges;
    for (enum value_kind kind = 0; test->value_count && kind < VALUE_KINDS; kind++) {
        struct overlap_measure *measure = &measures[MEASURE_FIRST_VALUES + kind];
        struct site_walk in_base = site_walk_start(base, kind);
        struct site_walk in_test = site_walk_start(test, kind);
        for (size_t left = shape->sites[kind]; left; left--)
            measure->overlap +=
                site_overlap(site_walk_next(&in_base), site_walk_next(&in_test), measure);
    }
}

static void set_sums(struct overlap_measure measures[MEASURES], const uint64_t base[MEASURES],
                     const uint64_t test[MEASURES]) {
    for (size_t i = 0; i < MEASURES; i++)
        measures[i] = (struct overlap_measure){.base_sum = base[i], .test_sum = test[i]};
}

static void report(const struct overlap_request *request, const struct record *base,
                   const struct record *test, const uint64_t test_sums[MEASURES]) {
    uint64_t base_sums[MEASURES] = {0};
    struct overlap_measure measures[MEASURES];
    add_sums(base_sums, base);
    set_sums(measures, base_sums, test_sums);
    add_overlap(measures, base, test);
    request->on_function(request->argument, test->function, measures);
}

static void count_unshared(struct overlap *result, bool is_unique, const uint64_t sums[MEASURES]) {
    ++*(is_unique ? &result->unique : &result->mismatched);
    for (size_t i = 0; i < MEASURES; i++) {
        struct overlap_measure *measure = &result->measures[i];
        *(is_unique ? &measure->unique : &measure->mismatched) += share(sums[i], measure->test_sum);
    }
}

static void compare_record(struct comparer *comparer, const struct record *test,
                           struct overlap *result) {
    struct overlap_table *table = &comparer->sides[BASE].table;
    uint64_t sums[MEASURES] = {0};
    add_sums(sums, test);
    uint32_t id;
    enum overlap_match match = overlap_table_find(table, test->function, &id);
    bool ran = sums[MEASURE_EDGES];
    // For a function that never ran, the name is enough.
    if (match == TABLE_LACKS_NAME || (ran && match == TABLE_DIFFERS)) {
        count_unshared(result, match == TABLE_LACKS_NAME, sums);
        return;
    }
    result->shared++;
    if (!ran)
        return;
    struct record base = overlap_table_record(table, id);
    add_overlap(result->measures, &base, test);
    if (test->function->name)
        report(comparer->request, &base, test, sums);
}

static void compare(struct comparer *comparer, struct overlap *result) {
    const struct side *test = &comparer->sides[TEST];
    *result = (struct overlap){0};
    set_sums(result->measures, comparer->sides[BASE].sums, test->sums);
    for (size_t id = 0; id < test->table.entries.count; id++) {
        struct record record = overlap_table_record(&test->table, id);
        bool is_chosen = is_of_chosen_pass(comparer->request, test, record.function);
        if (is_chosen || comparer->request->includes_other_pass) {
            result->of_other_pass += !is_chosen;
            compare_record(comparer, &record, result);
        }
    }
}

bool overlap_measure(const struct overlap_request *request, struct pool *pool,
                     struct overlap *result, struct error *error) {
    struct comparer comparer = {.request = request, .pool = pool};
    bool ok = pool_run(pool, SIDES, load_side, &comparer, error);
    if (ok)
        compare(&comparer, result);
    for (size_t side = 0; side < SIDES; side++)
        overlap_table_free(&comparer.sides[side].table);
    return ok;
}
