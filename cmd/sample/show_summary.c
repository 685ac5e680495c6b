#include "sample/show_summary.h"

#include "base/escape.h"
#include "formats/sample/overlap.h"
#include "sample/columns.h"
#include "ui/cutoffs.h"

#include <inttypes.h>

static void put_symbols(struct buffer *out, const struct str *symbols, size_t count) {
    buffer_put_text(out, "======== Dump profile symbol list ========\n");
    for (size_t i = 0; i < count; i++) {
        buffer_put_escaped(out, symbols[i]);
        buffer_put_char(out, '\n');
    }
}

static void describe_symbols(struct document *document, const struct str *symbols, size_t count) {
    document_list(document, "symbols");
    for (size_t i = 0; i < count; i++)
        document_text(document, NULL, symbols[i]);
    document_end(document);
}

static bool show_symbols(const struct showing *showing, const struct strset *symbols,
                         struct buffer *out) {
    struct str *sorted = strset_sorted(symbols);
    if (!sorted)
        return false;
    if (showing->document)
        describe_symbols(showing->document, sorted, symbols->strings.count);
    else
        put_symbols(out, sorted, symbols->strings.count);
    free(sorted);
    return true;
}

static void put_summary(struct buffer *out, const struct sample_summary *summary) {
    buffer_printf(out,
                  "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
                  "\nMaximum internal block count: 0\nTotal number of blocks: %" PRIu64
                  "\nTotal count: %" PRIu64 "\n",
                  summary->functions, summary->max_head, summary->lines, summary->total);
    put_cutoff_rows(summary->rows.items, summary->rows.count, summary->lines, out);
}

static void describe_summary(struct document *document, const struct sample_summary *summary) {
    document_map(document, "summary");
    document_number(document, "functions", summary->functions);
    document_number(document, "counters", summary->lines);
    document_number(document, "total_count", summary->total);
    document_number(document, "max_count", summary->max_count);
    document_number(document, "max_function_count", summary->max_head);
    describe_cutoffs(document, summary->rows.items, summary->rows.count);
    document_end(document);
}

static bool show_summary(const struct showing *showing, const struct loaded_samples *loaded,
                         struct buffer *out) {
    struct sample_summary fresh = {0};
    bool has_own_cutoffs = showing->settings->cutoff_lists.count;
    bool ok = !has_own_cutoffs || sample_profile_summarize(&loaded->profile, showing->cutoffs,
                                                           showing->cutoff_count, &fresh);
    const struct sample_summary *summary = has_own_cutoffs ? &fresh : &loaded->summary;
    if (ok && showing->document)
        describe_summary(showing->document, summary);
    else if (ok)
        put_summary(out, summary);
    vec_free(&fresh.rows);
    return ok;
}

struct hot_function {
    const struct sample_node *root;
    uint64_t largest; // of its lines
};

struct hot_list {
    VEC(struct hot_function) listed; // the first --topn of the hot ones
    uint64_t threshold, count, samples, all_samples;
};

// `limit` is 0 for all of them.
static bool find_hot(const struct loaded_samples *loaded, uint64_t limit, struct hot_list *hot) {
    hot->threshold = sample_summary_threshold(&loaded->summary, SAMPLE_HOT_CUTOFF);
    VEC_FOR (function, &loaded->profile.sums.functions) {
        const struct sample_node *root = function->tree.nodes;
        uint64_t largest = node_line_stats(root, hot->threshold).largest;
        hot->all_samples = saturating_add(hot->all_samples, root->count);
        if (largest < hot->threshold)
            continue;
        hot->samples = saturating_add(hot->samples, root->count);
        if ((hot->count++ < limit || !limit) &&
            !vec_push(&hot->listed, (struct hot_function){root, largest}))
            return false;
    }
    return true;
}

static void put_hot_function(struct buffer *out, const struct sample_node *function,
                             uint64_t largest, uint64_t all_samples) {
    size_t start = out->size;
    buffer_printf(out, " %" PRIu64 " (%.2f%%)", function->count,
                  all_samples ? (double)function->count * 100 / (double)all_samples : 0);
    put_padding(out, start, 24);
    buffer_put_decimal(out, largest);
    put_padding(out, start, 42);
    buffer_put_decimal(out, node_entry_count(function));
    put_padding(out, start, 58);
    put_sample_name(out, function->name);
    buffer_put_char(out, '\n');
}

static void put_hot(struct buffer *out, const struct hot_list *hot, size_t functions) {
    buffer_printf(out,
                  "%" PRIu64 " out of %zu functions with profile (%.2f%%) are considered hot "
                  "functions (max sample >= %" PRIu64 ").\n"
                  "%" PRIu64 " out of %" PRIu64 " profile counts (%.2f%%) are from hot functions.\n"
                  " Total sample (%%)       Max sample        Entry sample    Function name\n",
                  hot->count, functions, share_of(hot->count, functions) * 100, hot->threshold,
                  hot->samples, hot->all_samples, share_of(hot->samples, hot->all_samples) * 100);
    VEC_FOR (function, &hot->listed)
        put_hot_function(out, function->root, function->largest, hot->all_samples);
}

static void describe_hot(struct document *document, const struct hot_list *hot) {
    struct buffer scratch = {0};
    document_number(document, "hot_threshold", hot->threshold);
    document_list(document, "hot");
    VEC_FOR (function, &hot->listed) {
        document_map(document, NULL);
        document_text(document, "name", name_spell(function->root->name, &scratch));
        document_number(document, "max_count", function->largest);
        document_number(document, "total", function->root->count);
        document_number(document, "entry", node_entry_count(function->root));
        document_end(document);
    }
    document_end(document);
    document->out->failed |= scratch.failed;
    buffer_free(&scratch);
}

static bool show_hot(const struct showing *showing, const struct loaded_samples *loaded,
                     struct buffer *out) {
    struct hot_list hot = {0};
    bool ok = find_hot(loaded, showing->settings->top_count, &hot);
    if (ok && showing->document)
        describe_hot(showing->document, &hot);
    else if (ok)
        put_hot(out, &hot, loaded->profile.sums.functions.count);
    vec_free(&hot.listed);
    return ok;
}

void show_sample_summaries(const struct showing *showing, const struct loaded_samples *loaded,
                           struct buffer *out) {
    const struct show_settings *settings = showing->settings;
    if (settings->symbol_list)
        out->failed |= !show_symbols(showing, &loaded->profile.symbols, out);
    if (settings->detailed_summary)
        out->failed |= !show_summary(showing, loaded, out);
    if (settings->hot_functions || settings->top_count)
        out->failed |= !show_hot(showing, loaded, out);
}
