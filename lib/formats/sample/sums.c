#include "formats/sample/sums.h"

#include "formats/sample/tree_sum.h"
#include "profile/input.h"

enum { NODES_PER_BATCH = 8192 };

bool sample_batches_make(struct sample_batches *batches, const struct sample_function *functions,
                         size_t count) {
    *batches = (struct sample_batches){0};
    size_t nodes = NODES_PER_BATCH;
    for (size_t i = 0; i < count; nodes += functions[i++].tree.count) {
        if (nodes < NODES_PER_BATCH)
            continue;
        if (!vec_push(&batches->starts, i))
            return false;
        nodes = 0;
    }
    batches->count = batches->starts.count;
    return vec_push(&batches->starts, count);
}

struct sample_function *sample_sums_find(const struct sample_sums *sums,
                                         const struct sample_name *name) {
    TABLE_FOR (probe, &sums->index, hash_word(0, name->id))
        if (sums->functions.items[probe.id].name == name->plain)
            return &sums->functions.items[probe.id];
    return NULL;
}

void sample_sums_free(struct sample_sums *sums) {
    VEC_FOR (function, &sums->functions)
        tree_free(&function->tree);
    vec_free(&sums->functions);
    table_free(&sums->index);
}

double sample_sums_count_total(const struct sample_sums *sums, double factor) {
    struct exact_sum total = {0};
    VEC_FOR (function, &sums->functions)
        for (size_t i = 0; i < function->tree.count; i++)
            if (function->tree.nodes[i].kind == NODE_LINE)
                exact_sum_add(&total, count_scale(function->tree.nodes[i].count, factor));
    return exact_sum_value(total);
}

void sample_sums_scale(struct sample_sums *sums, double factor) {
    VEC_FOR (function, &sums->functions)
        for (size_t i = 0; i < function->tree.count; i++)
            function->tree.nodes[i].count = count_scale(function->tree.nodes[i].count, factor);
}

static struct sample_function *find_or_add(struct sample_sums *sums,
                                           const struct sample_name *name) {
    struct sample_function *function = sample_sums_find(sums, name);
    if (function)
        return function;
    struct sample_function fresh = {name, .input = NO_INPUT, .losing_input = NO_INPUT};
    if (!table_reserve(&sums->index, 1) || !vec_push(&sums->functions, fresh))
        return NULL;
    table_insert(&sums->index, hash_word(0, name->id), (uint32_t)sums->functions.count - 1);
    return &sums->functions.items[sums->functions.count - 1];
}

struct commit {
    struct sample_stage *stage;
    uint32_t input; // NO_INPUT when regrouping
    uint64_t weight;
    node_vec joined;
    struct tidier tidier;
};

static int compare_pieces(const void *left, const void *right) {
    const struct sample_piece *a = left, *b = right;
    return a->name != b->name ? COMPARE(a->name->id, b->name->id)
                              : COMPARE(a->only_describes, b->only_describes);
}

static void multiply(struct sample_node *nodes, size_t count, uint64_t weight, bool *overflowed) {
    for (struct sample_node *node = nodes; node < nodes + count; node++) {
        if (__builtin_mul_overflow(node->count, weight, &node->count)) {
            node->count = UINT64_MAX;
            *overflowed = true;
        }
    }
}

// Puts the nodes of several pieces side by side.
static bool join(struct commit *commit, const struct sample_piece *pieces, size_t count,
                 struct sample_tree *tree) {
    struct sample_node *nodes = commit->stage->nodes.items;
    *tree = (struct sample_tree){nodes + pieces->start, .count = pieces->count};
    if (count == 1)
        return true;
    commit->joined.count = 0;
    for (const struct sample_piece *piece = pieces; piece < pieces + count; piece++)
        if (!vec_append(&commit->joined, nodes + piece->start, piece->count))
            return false;
    *tree = (struct sample_tree){commit->joined.items, .count = commit->joined.count};
    return true;
}

static bool commit_function(struct commit *commit, struct sample_function *function,
                            const struct sample_piece *pieces, size_t count) {
    struct sample_tree tree;
    if (!function || !join(commit, pieces, count, &tree) || tree.count >= UINT32_MAX)
        return false;
    for (size_t i = 0; i < count; i++)
        function->input = MIN(function->input, pieces[i].input);

    if (!tree_measure(tree.nodes, tree.count)) {
        struct tidier *tidier = &commit->tidier;
        if (!tree_tidy(tidier, tree.nodes, tree.count))
            return false;
        tree = (struct sample_tree){tidier->result.items, .count = tidier->result.count};
        function->overflowed |= tidier->overflowed;
        // Other threads may be lowering the names' first inputs, so an input answers for itself.
        if (tidier->losing_input != NO_INPUT)
            function->losing_input =
                MIN(function->losing_input,
                    commit->input == NO_INPUT ? tidier->losing_input : commit->input);
    }
    if (commit->weight != 1)
        multiply(tree.nodes, tree.count, commit->weight, &function->overflowed);
    tree.is_settled = true;
    return tree_add_soon(&function->tree, &tree, &function->overflowed);
}

static bool commit_stage(struct sample_sums *sums, struct commit *commit) {
    struct sample_stage *stage = commit->stage;
    struct sample_piece *pieces = stage->pieces.items;
    size_t count = stage->pieces.count;
    for (size_t i = 0; i < count; i++)
        pieces[i].count =
            (i + 1 < count ? pieces[i + 1].start : stage->nodes.count) - pieces[i].start;
    vec_sort(&stage->pieces, compare_pieces);
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        while (end < count && pieces[end].name == pieces[start].name)
            end++;
        ok = pieces[start].only_describes ||
             commit_function(commit, find_or_add(sums, pieces[start].name), pieces + start,
                             end - start);
    }
    vec_free(&commit->joined);
    tidier_free(&commit->tidier);
    sample_stage_clear(stage);
    return ok;
}

bool sample_sums_commit(struct sample_sums *sums, struct sample_stage *stage, uint32_t input,
                        uint64_t weight) {
    VEC_FOR (piece, &stage->pieces)
        piece->input = input;
    return commit_stage(sums, &(struct commit){stage, input, .weight = weight});
}

bool sample_sums_regroup(struct sample_sums *sums, struct sample_stage *stage) {
    return commit_stage(sums, &(struct commit){stage, NO_INPUT, .weight = 1});
}

struct sweep {
    struct sample_sums *sums, *into;
    struct sample_batches batches;
};

static bool run_sweep(struct sweep *sweep, pool_task *task, struct pool *pool) {
    struct error error;
    bool ok = sample_batches_make(&sweep->batches, sweep->sums->functions.items,
                                  sweep->sums->functions.count) &&
              pool_run(pool, sweep->batches.count, task, sweep, &error);
    vec_free(&sweep->batches.starts);
    return ok;
}

static bool combine_batch(void *argument, size_t batch, struct error *error) {
    const struct sweep *sweep = argument;
    BATCH_FOR (i, &sweep->batches, batch) {
        struct sample_function *from = &sweep->sums->functions.items[i];
        struct sample_function *into = sample_sums_find(sweep->into, from->name);
        into->input = MIN(into->input, from->input);
        into->losing_input = MIN(into->losing_input, from->losing_input);
        into->overflowed |= from->overflowed;
        // The larger tree is the likelier to have room for the other.
        if (into->tree.count < from->tree.count) {
            struct sample_tree smaller = into->tree;
            into->tree = from->tree;
            from->tree = smaller;
        }
        if (!tree_catch_up(&from->tree, &into->overflowed) ||
            !tree_add(&into->tree, &from->tree, &into->overflowed))
            return fail_memory(error);
        tree_free(&from->tree);
    }
    return true;
}

bool sample_sums_combine(struct sample_sums *into, struct sample_sums *from, struct pool *pool) {
    VEC_FOR (function, &from->functions)
        if (!find_or_add(into, function->name))
            return false;
    return run_sweep(&(struct sweep){from, .into = into}, combine_batch, pool);
}

bool sample_sums_seal(struct sample_sums *sums) {
    VEC_FOR (function, &sums->functions)
        if (!tree_catch_up(&function->tree, &function->overflowed))
            return false;
    return true;
}

static bool settle_batch(void *argument, size_t batch, struct error *error) {
    const struct sweep *sweep = argument;
    struct tidier tidier = {0};
    bool ok = true;
    BATCH_FOR (i, &sweep->batches, batch) {
        struct sample_function *function = &sweep->sums->functions.items[i];
        struct sample_tree *tree = &function->tree;
        if (tree->is_settled || tree_measure(tree->nodes, tree->count))
            continue;
        ok = tree_tidy(&tidier, tree->nodes, tree->count);
        if (!ok)
            break;
        tree->count = tidier.result.count;
        memcpy(tree->nodes, tidier.result.items, tree->count * sizeof *tree->nodes);
        function->overflowed |= tidier.overflowed;
        function->losing_input = MIN(function->losing_input, tidier.losing_input);
    }
    tidier_free(&tidier);
    return ok || fail_memory(error);
}

bool sample_sums_settle(struct sample_sums *sums, struct pool *pool) {
    return run_sweep(&(struct sweep){.sums = sums}, settle_batch, pool);
}
