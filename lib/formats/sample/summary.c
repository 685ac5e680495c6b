#include "formats/sample/summary.h"

#include "formats/sample/restructure.h"

struct tally {
    uint64_t total, max_count, max_head, lines;
    struct histogram histogram;
};

struct census {
    const struct sample_function *functions;
    struct sample_batches batches;
    atomic_size_t next_batch;
    struct tally *tallies; // one for each thread
};

static void tally_function(struct tally *tally, const struct sample_tree *tree) {
    uint64_t total = 0, largest = tally->max_count, lines = 0;
    for (const struct sample_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        if (node->kind == NODE_LINE) {
            total += node->count;
            largest = MAX(largest, node->count);
            lines++;
            histogram_add(&tally->histogram, node->count);
        } else if (node->attributes & ATTRIBUTE_COPIED_TO_BASE && node->depth) {
            node += node->extent - 1;
        }
    }
    tally->total += total;
    tally->max_count = largest;
    tally->lines += lines;
    tally->max_head = MAX(tally->max_head, node_head(tree->nodes));
}

static bool tally_batches(void *argument, size_t lane, struct error *error) {
    (void)error;
    struct census *census = argument;
    for (size_t batch; (batch = census->next_batch++) < census->batches.count;)
        BATCH_FOR (i, &census->batches, batch)
            tally_function(&census->tallies[lane], &census->functions[i].tree);
    return true;
}

static bool summarize(const struct sample_function *functions, size_t count,
                      const uint32_t *cutoffs, size_t cutoff_count, struct pool *pool,
                      struct sample_summary *summary) {
    struct census census = {.functions = functions};
    struct error error;
    bool ok = sample_batches_make(&census.batches, functions, count);
    size_t lanes = MAX(MIN(pool_threads(pool), census.batches.count), 1);
    struct tally *all = census.tallies = array_allocate_zeroed(lanes, sizeof *all);
    ok = ok && all && pool_run(pool, lanes, tally_batches, &census, &error);
    *summary = (struct sample_summary){.functions = count, .rows = summary->rows};
    for (size_t lane = 0; ok && lane < lanes; lane++) {
        summary->total += all[lane].total;
        summary->lines += all[lane].lines;
        summary->max_count = MAX(summary->max_count, all[lane].max_count);
        summary->max_head = MAX(summary->max_head, all[lane].max_head);
        if (lane)
            histogram_absorb(&all->histogram, &all[lane].histogram);
    }
    ok = ok && vec_resize(&summary->rows, cutoff_count) &&
         histogram_cut(&all->histogram, summary->total, cutoffs, cutoff_count, summary->rows.items);
    for (size_t lane = 0; all && lane < lanes; lane++)
        histogram_free(&all[lane].histogram);
    free(all);
    vec_free(&census.batches.starts);
    return ok;
}

bool sample_summarize(const struct sample_function *functions, size_t count,
                      const uint32_t *cutoffs, size_t cutoff_count, struct name_pool *names,
                      struct pool *pool, struct sample_summary *summary) {
    if (!count || !functions->name->frame_count)
        return summarize(functions, count, cutoffs, cutoff_count, pool, summary);
    struct sample_stage stage = {0};
    struct sample_sums leaves = {0};
    bool ok = restructure_drop_contexts(functions, count, names, &stage) &&
              sample_sums_regroup(&leaves, &stage) && sample_sums_settle(&leaves, pool) &&
              summarize(leaves.functions.items, leaves.functions.count, cutoffs, cutoff_count, pool,
                        summary);
    sample_stage_free(&stage);
    sample_sums_free(&leaves);
    return ok;
}

uint64_t sample_summary_threshold(const struct sample_summary *summary, uint64_t cutoff) {
    if (!cutoff)
        return UINT64_MAX;
    uint64_t threshold = 0;
    VEC_FOR (row, &summary->rows) {
        threshold = row->min_count;
        if (row->cutoff >= cutoff)
            break;
    }
    return threshold;
}
