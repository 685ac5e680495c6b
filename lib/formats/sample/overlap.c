#include "formats/sample/overlap.h"

// Similarities this close to 0 or 1 are rounding errors.
#define TOLERANCE 0.000005

struct comparer {
    struct sample_overlap *overlap;
    const uint64_t *hot_counts;
};

static double distance(double a, double b) {
    return a < b ? b - a : a - b;
}

// Counts `number` things for each side on which they are present.
static void count_in(struct sample_census *census, bool in_base, bool in_test, uint64_t number) {
    census->sides[BASE] += in_base ? number : 0;
    census->sides[TEST] += in_test ? number : 0;
    census->shared += in_base && in_test ? number : 0;
}

static void accumulate(uint64_t *sum, uint64_t count) {
    *sum = saturating_add(*sum, count);
}

// Compares one line, or one whole function of which `hot_lines` are hot. Returns how far apart
// their shares of the match's samples are.
static double compare_counts(const struct comparer *comparer, const uint64_t counts[SIDES],
                             uint64_t hot_lines, struct sample_match *match) {
    accumulate(&match->least, MIN(counts[BASE], counts[TEST]));
    accumulate(&match->most, MAX(counts[BASE], counts[TEST]));
    count_in(&comparer->overlap->hot_lines, counts[BASE] >= comparer->hot_counts[BASE],
             counts[TEST] >= comparer->hot_counts[TEST], hot_lines);
    return distance(share_of(counts[BASE], match->samples[BASE]),
                    share_of(counts[TEST], match->samples[TEST]));
}

// For a subtree that only one side has.
static double compare_unique(const struct comparer *comparer, const struct sample_node *node,
                             size_t side, struct sample_match *match) {
    if (node->kind != NODE_LINE && node->kind != NODE_FUNCTION)
        return 0;
    struct line_stats stats = node_line_stats(node, comparer->hot_counts[side]);
    uint64_t counts[SIDES] = {0};
    counts[side] = stats.sum;
    accumulate(&match->unique[side], stats.sum);
    return compare_counts(comparer, counts, node->kind == NODE_LINE ? 1 : stats.hot_lines, match);
}

// Walks two trees in step. The distance between them is from 0 to 2.
static double compare_trees(const struct comparer *comparer, const struct sample_node *base,
                            const struct sample_node *test, struct sample_match *match) {
    const struct sample_node *base_end = base + base->extent, *test_end = test + test->extent;
    double sum = 0;
    while (base < base_end || test < test_end) {
        int order = base == base_end             ? 1
                    : test == test_end           ? -1
                    : base->depth != test->depth ? COMPARE(test->depth, base->depth)
                                                 : node_compare(base, test);
        if (order) {
            const struct sample_node **unique = order < 0 ? &base : &test;
            sum += compare_unique(comparer, *unique, order < 0 ? BASE : TEST, match);
            *unique += (*unique)->extent;
            continue;
        }
        if (base->kind == NODE_LINE)
            sum += compare_counts(comparer, (const uint64_t[]){base->count, test->count}, 1, match);
        base++;
        test++;
    }
    return sum;
}

// A function of either profile or both.
struct pair {
    const struct sample_function *functions[SIDES];
    struct line_stats stats[SIDES];
};

static void compare_shared(const struct comparer *comparer, const struct pair *pair,
                           struct sample_match *match) {
    struct sample_match *program = &comparer->overlap->program;
    double within = 1 - compare_trees(comparer, pair->functions[BASE]->tree.nodes,
                                      pair->functions[TEST]->tree.nodes, match) /
                            2;
    double base_share = share_of(match->samples[BASE], program->samples[BASE]);
    double test_share = share_of(match->samples[TEST], program->samples[TEST]);
    match->similarity = within < TOLERANCE ? 0 : within * (1 - distance(base_share, test_share));
    program->similarity += match->similarity * (base_share + test_share) / 2;
}

static bool compare_pair(const struct comparer *comparer, const struct pair *pair) {
    struct sample_overlap *overlap = comparer->overlap;
    const struct sample_function *base = pair->functions[BASE], *test = pair->functions[TEST];
    struct sample_match match = {.samples = {pair->stats[BASE].sum, pair->stats[TEST].sum}};
    if (base && test)
        compare_shared(comparer, pair, &match);
    else
        compare_unique(comparer, (base ? base : test)->tree.nodes, base ? BASE : TEST, &match);
    accumulate(&overlap->program.least, match.least);
    accumulate(&overlap->program.most, match.most);
    for (size_t side = 0; side < SIDES; side++)
        accumulate(&overlap->program.unique[side], match.unique[side]);
    count_in(&overlap->functions, base, test, 1);
    count_in(&overlap->hot_functions,
             base && pair->stats[BASE].largest >= comparer->hot_counts[BASE],
             test && pair->stats[TEST].largest >= comparer->hot_counts[TEST], 1);
    return !test || vec_push(&overlap->details,
                             (struct function_match){test, match, pair->stats[TEST].largest, base});
}

static int compare_details(const void *left, const void *right) {
    const struct function_match *a = left, *b = right;
    int order = COMPARE(b->match.samples[BASE], a->match.samples[BASE]);
    return order ? order : COMPARE(a->function, b->function);
}

bool sample_overlap_measure(const struct sample_profile *const profiles[SIDES],
                            const uint64_t hot_counts[SIDES], struct sample_overlap *overlap) {
    struct comparer comparer = {overlap, hot_counts};
    struct pair *pairs = array_allocate_zeroed(profiles[BASE]->names->count, sizeof *pairs);
    if (!pairs)
        return false;
    for (size_t side = 0; side < SIDES; side++) {
        VEC_FOR (function, &profiles[side]->sums.functions) {
            struct pair *pair = &pairs[function->name->id];
            pair->functions[side] = function;
            pair->stats[side] = node_line_stats(function->tree.nodes, hot_counts[side]);
            accumulate(&overlap->program.samples[side], pair->stats[side].sum);
        }
    }
    bool ok = true;
    for (size_t side = 0; side < SIDES; side++)
        VEC_FOR (function, &profiles[side]->sums.functions)
            if (side == BASE || !pairs[function->name->id].functions[BASE])
                ok = ok && compare_pair(&comparer, &pairs[function->name->id]);
    if (distance(overlap->program.similarity, 1) < TOLERANCE)
        overlap->program.similarity = 1;
    vec_sort(&overlap->details, compare_details);
    free(pairs);
    return ok;
}
