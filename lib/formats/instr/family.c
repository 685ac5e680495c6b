#include "formats/instr/family.h"

#include "formats/instr/counter_kinds.h"
#include "formats/instr/selection.h"
#include "formats/instr/totals.h"
#include "formats/instr/versions.h"
#include "formats/instr/wild_counters.h"
#include "formats/instr/writers.h"
#include "profile/family.h"

// For layouts and name blocks, until the catalog earns more.
enum { FIRST_CACHE_BUDGET = 16 << 20 };

struct shared {
    const struct merge_request *request;
    struct instr_options options;
    struct catalog catalog;
    struct common_sums common;
    struct instr_stage_setup setup, old_content_setup;
    struct instr_profile profile;
    uint32_t version; // of the indexed format; 0 if the output is text
};

static void destroy(void *argument) {
    struct shared *shared = argument;
    instr_profile_free(&shared->profile);
    cache_destroy(shared->setup.cache);
    common_sums_deinit(&shared->common);
    catalog_deinit(&shared->catalog);
    free(shared);
}

static void *create(const struct merge_request *request, const void *options, struct pool *pool) {
    struct shared *shared = calloc(1, sizeof *shared);
    if (!shared)
        return NULL;
    shared->request = request;
    shared->options =
        options ? *(const struct instr_options *)options : (struct instr_options)INSTR_DEFAULTS;
    if (request->takes_all_as_it_is) {
        shared->options.allows_mixed_kinds = true;
        shared->options.traces = (struct trace_limits){UINT64_MAX, UINT64_MAX};
    }
    catalog_init(&shared->catalog);
    common_sums_init(&shared->common);
    shared->setup =
        (struct instr_stage_setup){&shared->catalog, cache_create(FIRST_CACHE_BUDGET), pool,
                                   shared->options.correlator, request->remapping};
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
        context->trace_limits = shared->options.traces;
        context->keeps_vtable_names = shared->options.keeps_vtable_names || is_for_old_content;
        context->common = is_for_old_content ? NULL : &shared->common;
        context->stage.setup = is_for_old_content ? &shared->old_content_setup : &shared->setup;
    }
    return context;
}

static void context_destroy(void *context) {
    instr_context_free(context);
    free(context);
}

static bool read_input(void *argument, struct profile_file *file, struct input_facts *facts,
                       struct stats *stats, struct error *error) {
    struct instr_stage *stage = &((struct instr_context *)argument)->stage;
    bool ok = instr_stage_read(stage, file, error) &&
              (!stage->reader.wild.count || wild_counters_drop(stage, error));
    const struct instr_traits *traits = &stage->reader.traits;
    *facts = stage->reader.facts;
    facts->has_header = traits->flags || traits->says_front_end;
    memcpy(facts->traits, traits, sizeof *traits);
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
        if (input->status == INPUT_OK && instr_traits_of(input).lacks_values && !lacking++)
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
    return (shared->request->encoding != ENCODING_TEXT ||
            selection_forget_nameless(context, old)) &&
           instr_context_combine(context, old);
}

static bool finish(void *argument, void *context_argument, void *old, const struct input *inputs,
                   size_t count, struct diagnostics *diagnostics, struct error *error) {
    struct shared *shared = argument;
    struct instr_context *context = context_argument;
    const struct instr_options *options = &shared->options;
    struct instr_profile *profile = &shared->profile;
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
        !selection_filter(context, &shared->request->patterns, pool, diagnostics, error) ||
        (old && !(join_old_content(shared, context, old) || fail_memory(error))) ||
        !instr_profile_finish(profile, &shared->catalog, context, sparseness, pool, diagnostics,
                              error))
        return false;
    struct version_request wanted = {shared->request->llvm, options->wants_previous_version};
    if (shared->request->encoding != ENCODING_TEXT)
        shared->version = version_choose(profile, inputs, count, &wanted, diagnostics);
    return true;
}

static bool write_result(void *argument, format_detector *detect, struct output *output,
                         struct error *error) {
    const struct shared *shared = argument;
    struct pool *pool = shared->setup.pool;
    return shared->version ? indexed_write(&shared->profile, shared->version, pool, output, error)
                           : instr_text_write(&shared->profile, detect, pool, output, error);
}

static struct headline headline(const void *argument) {
    const struct shared *shared = argument;
    struct headline figures = instr_profile_headline(&shared->profile);
    figures.format = shared->version ? &FORMAT_INDEXED : &FORMAT_TEXT;
    figures.version = shared->version;
    return figures;
}

static bool total_functions(void *argument, struct function_totals *totals, struct error *error) {
    const struct shared *shared = argument;
    return instr_profile_totals(&shared->profile, shared->setup.pool, totals, error);
}

struct instr_profile *instr_family_result(void *shared) {
    return &((struct shared *)shared)->profile;
}

const struct family instr_family = {
    .name = "instrumentation",
    .description = "an instrumentation profile",
    .formats = INSTR_FORMATS,
    .refuse = instr_refuse,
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
