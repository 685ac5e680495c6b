#include "formats/instr/family.h"

#include "formats/instr/counter_kinds.h"
#include "formats/instr/selection.h"
#include "formats/instr/totals.h"
#include "formats/instr/writers.h"
#include "merge/merger.h"

// For layouts and name blocks, until the catalog earns more.
enum { FIRST_CACHE_BUDGET = 16 << 20 };

struct shared {
    const struct merge_options *options;
    struct catalog catalog;
    struct common_sums common;
    struct instr_stage_setup setup, old_content_setup;
    struct instr_result result;
};

static void destroy(void *argument) {
    struct shared *shared = argument;
    instr_profile_free(&shared->result.profile);
    cache_destroy(shared->setup.cache);
    common_sums_deinit(&shared->common);
    catalog_deinit(&shared->catalog);
    free(shared);
}

static void *create(const struct merge_options *options, struct pool *pool) {
    struct shared *shared = calloc(1, sizeof *shared);
    if (!shared)
        return NULL;
    shared->options = options;
    catalog_init(&shared->catalog);
    common_sums_init(&shared->common);
    shared->setup = (struct instr_stage_setup){&shared->catalog, cache_create(FIRST_CACHE_BUDGET),
                                               pool, options->instr.correlator, options->remapping};
    // What the cache holds is placed under the new names.
    shared->old_content_setup = (struct instr_stage_setup){&shared->catalog, .pool = pool};
    if (shared->setup.cache)
        return shared;
    destroy(shared);
    return NULL;
}

static void *context_create(void *argument, bool is_for_old_content) {
    struct shared *shared = argument;
    struct instr_context *context = calloc(1, sizeof *context);
    if (context) {
        context->trace_limits = shared->options->instr.traces;
        context->keeps_vtable_names =
            shared->options->instr.keeps_vtable_names || is_for_old_content;
        context->common = is_for_old_content ? NULL : &shared->common;
        context->stage.setup = is_for_old_content ? &shared->old_content_setup : &shared->setup;
    }
    return context;
}

static void context_destroy(void *context) {
    instr_context_free(context);
    free(context);
}

static bool read_input(void *argument, struct source *source, struct input_facts *facts,
                       struct stats *stats, struct error *error) {
    struct instr_stage *stage = &((struct instr_context *)argument)->stage;
    bool ok = instr_stage_read(stage, source, error);
    *facts = stage->reader.facts;
    if (ok)
        stats_add(stats, &stage->reader.stats);
    return ok;
}

static bool commit(void *context, uint32_t input, uint64_t weight) {
    return instr_context_commit(context, input, weight);
}

static bool combine(void *into, void *from) {
    return instr_context_combine(into, from);
}

static bool set_aside(void *context) {
    return instr_context_pack(context);
}

static double count_total(const void *context, double factor) {
    return instr_context_count_total(context, factor);
}

static void scale(void *context, double factor) {
    instr_context_scale(context, factor);
}

static void warn_of_missing_values(const struct input *inputs, size_t count,
                                   struct diagnostics *diagnostics) {
    size_t lacking = 0;
    const char *first = NULL;
    for (const struct input *input = inputs; input < inputs + count; input++)
        if (input->status == INPUT_OK && input->facts.lacks_values && !lacking++)
            first = input->path;
    if (lacking)
        diagnostics_add(
            diagnostics, DIAGNOSTIC_WARNING,
            "%s%s: the file has no value data, as in continuous mode or a saved buffer: "
            "only counters are merged (%zu such input%s)",
            first, lacking > 1 ? ", ..." : "", lacking, lacking > 1 ? "s" : "");
}

static bool join_old_content(const struct shared *shared, struct instr_context *context,
                             struct instr_context *old) {
    instr_stage_free(&old->stage);
    return (shared->options->encoding != ENCODING_TEXT ||
            selection_forget_nameless(context, old)) &&
           instr_context_combine(context, old);
}

static bool finish(void *argument, void *context_argument, void *old, const struct input *inputs,
                   size_t count, struct diagnostics *diagnostics, struct error *error) {
    struct shared *shared = argument;
    struct instr_context *context = context_argument;
    const struct instr_options *options = &shared->options->instr;
    struct instr_profile *profile = &shared->result.profile;
    instr_stage_free(&context->stage);
    cache_destroy(shared->setup.cache);
    shared->setup.cache = NULL;
    if (!instr_context_gather(context))
        return fail_memory(error);

    if (options->correlator)
        correlator_complain(options->correlator, options->max_correlation_warnings, diagnostics);
    warn_of_missing_values(inputs, count, diagnostics);
    struct pool *pool = shared->setup.pool;
    struct sparseness sparseness = {options->is_sparse, old ? 0 : NO_INPUT};
    if (!counter_kinds_merge(inputs, count, options->allows_mixed_kinds, &profile->flags, error) ||
        !selection_filter(context, &shared->options->patterns, pool, diagnostics, error) ||
        (old && !(join_old_content(shared, context, old) || fail_memory(error))) ||
        !instr_profile_finish(profile, &shared->catalog, context, sparseness, pool, diagnostics,
                              error))
        return false;
    if (shared->options->encoding != ENCODING_TEXT)
        shared->result.version =
            version_choose(profile, inputs, count, &options->version, diagnostics);
    return true;
}

static bool write_result(void *argument, struct output *output, struct error *error) {
    const struct shared *shared = argument;
    const struct instr_result *result = &shared->result;
    return result->version
               ? indexed_write(&result->profile, result->version, shared->setup.pool, output, error)
               : instr_text_write(&result->profile, shared->setup.pool, output, error);
}

static struct headline headline(const void *shared) {
    const struct instr_result *result = instr_family_result(shared);
    struct headline figures = instr_profile_headline(&result->profile);
    figures.version = result->version;
    return figures;
}

static bool total_functions(void *argument, struct function_totals *totals, struct error *error) {
    const struct shared *shared = argument;
    return instr_profile_totals(&shared->result.profile, shared->setup.pool, totals, error);
}

const struct instr_result *instr_family_result(const void *shared) {
    return &((const struct shared *)shared)->result;
}

const struct family instr_family = {
    .name = "instrumentation",
    .create = create,
    .context_create = context_create,
    .context_destroy = context_destroy,
    .destroy = destroy,
    .read = read_input,
    .commit = commit,
    .combine = combine,
    .set_aside = set_aside,
    .count_total = count_total,
    .scale = scale,
    .finish = finish,
    .write = write_result,
    .headline = headline,
    .totals = total_functions,
};
