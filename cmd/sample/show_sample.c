#include "base/escape.h"
#include "base/name_hash.h"
#include "profile_keys.h"
#include "sample/discriminators.h"
#include "sample/loaded.h"
#include "sample/overlap.h"
#include "sample/show_functions.h"
#include "sample/show_sections.h"
#include "show.h"

#include <inttypes.h>

const struct option SAMPLE_SHOW_OPTIONS[] = {
    DISCRIMINATOR_OPTIONS(struct sample_show_settings, discriminators),
    {0},
};

// The function with exactly this name or context, or with the hash of this name.
static const struct sample_function *find_function(const struct sample_profile *profile,
                                                   struct str name, struct buffer *scratch) {
    uint64_t md5 = name_hash(name);
    VEC_FOR (function, &profile->sums.functions)
        if (str_equal(name_spell(function->name, scratch), name) ||
            (function->name->is_md5 && function->name->md5 == md5))
            return function;
    return NULL;
}

static bool describe_file(const struct showing *showing, const struct sample_function *functions,
                          size_t count, struct error *error) {
    enum format format;
    if (!source_format(showing->source, &format, error))
        return false;
    document_map(showing->document, NULL);
    document_string(showing->document, "path", showing->path);
    document_format_and_version(showing->document, format, sample_version_of(format));
    bool ok = describe_sample_functions(functions, count, showing->document, "functions",
                                        showing->output, error);
    document_end(showing->document);
    return ok;
}

static bool show_functions(const struct showing *showing, const struct sample_profile *profile,
                           struct buffer *out, struct error *error) {
    const struct show_settings *settings = showing->settings;
    const struct sample_function *functions = profile->sums.functions.items;
    size_t count = profile->sums.functions.count;
    if (!settings->all_functions && *settings->function) {
        functions = find_function(profile, str_from(settings->function), out);
        count = functions != NULL;
        out->size = 0;
        if (!functions && settings->format == SHOW_TEXT)
            buffer_put_text(out, "Function: : 0, 0, 0 sampled lines\n"
                                 "No samples collected in the function's body\n"
                                 "No inlined callsites in this function\n");
    }
    if (settings->format == SHOW_TEXT)
        return print_sample_functions(functions, count, showing->pool, showing->output, error);
    if (showing->document)
        return describe_file(showing, functions, count, error);
    struct document document;
    document_open(&document, settings->format, out);
    bool ok = describe_sample_functions(functions, count, &document, NULL, showing->output, error);
    document_close(&document);
    return ok;
}

static void put_symbols(struct buffer *out, const struct strset *symbols) {
    struct str *sorted = strset_sorted(symbols);
    out->failed |= !sorted;
    buffer_put_text(out, "======== Dump profile symbol list ========\n");
    for (size_t i = 0; sorted && i < symbols->strings.count; i++) {
        buffer_put_escaped(out, sorted[i]);
        buffer_put_char(out, '\n');
    }
    free(sorted);
}

static void put_summary(struct buffer *out, const struct showing *showing,
                        const struct loaded_profile *loaded) {
    const struct sample_summary *summary = &loaded->summary;
    struct sample_summary fresh = {0};
    if (showing->settings->cutoff_lists.count) {
        out->failed |= !sample_profile_summarize(&loaded->profile, showing->cutoffs,
                                                 showing->cutoff_count, &fresh);
        summary = &fresh;
    }
    buffer_printf(out,
                  "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
                  "\nMaximum internal block count: 0\nTotal number of blocks: %" PRIu64
                  "\nTotal count: %" PRIu64 "\n",
                  summary->functions, summary->max_head, summary->lines, summary->total);
    if (!out->failed)
        cutoff_rows_print(summary->rows.items, summary->rows.count, summary->lines, out);
    vec_free(&fresh.rows);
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

// `limit` is 0 for all of them.
static void put_hot_functions(struct buffer *out, const struct loaded_profile *loaded,
                              uint64_t limit) {
    const struct sample_sums *sums = &loaded->profile.sums;
    uint64_t threshold = sample_summary_threshold(&loaded->summary, SAMPLE_HOT_CUTOFF);
    uint64_t all_samples = 0, hot_samples = 0, hot = 0;
    VEC_FOR (function, &sums->functions)
        all_samples = saturating_add(all_samples, function->tree.nodes->count);
    struct buffer rows = {0};
    VEC_FOR (function, &sums->functions) {
        const struct sample_node *root = function->tree.nodes;
        uint64_t largest = node_line_stats(root, threshold).largest;
        if (largest < threshold)
            continue;
        hot_samples = saturating_add(hot_samples, root->count);
        if (hot++ < limit || !limit)
            put_hot_function(&rows, root, largest, all_samples);
    }
    buffer_printf(out,
                  "%" PRIu64 " out of %zu functions with profile (%.2f%%) are considered hot "
                  "functions (max sample >= %" PRIu64 ").\n"
                  "%" PRIu64 " out of %" PRIu64 " profile counts (%.2f%%) are from hot functions.\n"
                  " Total sample (%%)       Max sample        Entry sample    Function name\n",
                  hot, sums->functions.count, share_of(hot, sums->functions.count) * 100, threshold,
                  hot_samples, all_samples, share_of(hot_samples, all_samples) * 100);
    buffer_put(out, buffer_str(&rows));
    out->failed |= rows.failed;
    buffer_free(&rows);
}

static bool show_content(const struct showing *showing, struct buffer *out, struct error *error) {
    const struct show_settings *settings = showing->settings;
    struct loaded_profile loaded;
    loaded_init(&loaded, showing->pool);
    bool ok = loaded_read(&loaded, showing->path, showing->source, &settings->sample.discriminators,
                          error) &&
              show_functions(showing, &loaded.profile, out, error);
    if (ok && settings->symbol_list)
        put_symbols(out, &loaded.profile.symbols);
    if (ok && settings->detailed_summary)
        put_summary(out, showing, &loaded);
    if (ok && (settings->hot_functions || settings->top_count))
        put_hot_functions(out, &loaded, settings->top_count);
    loaded_deinit(&loaded);
    return ok;
}

bool show_sample(const struct showing *showing, struct error *error) {
    const struct show_settings *settings = showing->settings;
    // After the JSON of one file they follow as text, as they do from llvm-profdata.
    if ((settings->format == SHOW_YAML || showing->document) &&
        (settings->section_info || settings->symbol_list || settings->detailed_summary ||
         settings->hot_functions || settings->top_count))
        return fail(
            error, ERROR_USAGE,
            "a document holds the functions of a sample profile, and no other list or summary");
    struct buffer out = {0};
    bool ok = (settings->section_info ? put_sections(showing->source, &out, error)
                                      : show_content(showing, &out, error)) &&
              output_flush(showing->output, &out, error);
    buffer_free(&out);
    return ok;
}
