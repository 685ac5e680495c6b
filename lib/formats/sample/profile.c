#include "formats/sample/profile.h"

#include "formats/sample/filter.h"
#include "formats/sample/renaming.h"
#include "formats/sample/restructure.h"
#include "formats/sample/usage.h"
#include "profile/input.h"

struct finisher {
    struct sample_profile *profile;
    struct diagnostics *diagnostics; // NULL if nobody listens
    struct sample_stage stage;
    struct buffer text;
};

static void report(struct finisher *finisher, const struct sample_function *function,
                   enum finding_kind kind, uint32_t input) {
    struct diagnostics *diagnostics = finisher->diagnostics;
    struct str name = name_spell(function->name, &finisher->text);
    name.data = arena_copy(&diagnostics->text, name);
    if (name.data && !finisher->text.failed)
        diagnostics_add_finding(diagnostics, (struct finding){name, kind, input});
    else
        diagnostics->failed = true;
}

static void report_findings(struct finisher *finisher) {
    VEC_FOR (function, &finisher->profile->sums.functions) {
        if (finisher->diagnostics && function->losing_input != NO_INPUT)
            report(finisher, function, FINDING_HASH_MISMATCH, function->losing_input);
        if (finisher->diagnostics && function->overflowed)
            report(finisher, function, FINDING_SAMPLE_OVERFLOW, function->input);
    }
}

// Replaces the functions with those that are staged.
static bool replace(struct finisher *finisher) {
    struct sample_profile *profile = finisher->profile;
    report_findings(finisher);
    sample_sums_free(&profile->sums);
    return sample_sums_regroup(&profile->sums, &finisher->stage) &&
           sample_sums_settle(&profile->sums, profile->pool);
}

static bool rename_all(struct finisher *finisher, renaming_plan *plan, const void *argument) {
    struct sample_profile *profile = finisher->profile;
    struct renaming renaming;
    bool ok = renaming_init(&renaming, &profile->sums, profile->names, profile->pool) &&
              plan(&renaming, argument) &&
              (!renaming.changes_something ||
               (renaming_stage(&renaming, &profile->sums, &finisher->stage) && replace(finisher)));
    renaming_deinit(&renaming);
    return ok;
}

// The pool alone cannot tell, since it also has the names of damaged inputs.
static bool count_hashes(const struct sample_profile *profile, size_t *hashes, size_t *symbols) {
    name_list used = {0};
    bool ok = !profile->names->has_md5 ||
              names_in_use(profile->sums.functions.items, profile->sums.functions.count, true,
                           profile->names, profile->pool, &used);
    *hashes = 0;
    VEC_FOR (name, &used)
        *hashes += (*name)->is_md5;
    *symbols = used.count - *hashes;
    vec_free(&used);
    return ok;
}

static bool shed_cold(struct finisher *finisher, const struct cold_options *options) {
    struct sample_profile *profile = finisher->profile;
    if (!options->trims && !(options->merges && profile->traits & TRAIT_CONTEXTS))
        return true;
    struct sample_summary summary = {0};
    bool asks_summary = options->count == COUNT_FROM_SUMMARY;
    bool ok = !asks_summary ||
              sample_profile_summarize(profile, DEFAULT_CUTOFFS, DEFAULT_CUTOFF_COUNT, &summary);
    uint64_t threshold =
        asks_summary ? sample_summary_threshold(&summary, options->cutoff) : options->count;
    vec_free(&summary.rows);
    return ok &&
           restructure_shed_cold(&profile->sums, options, threshold, profile->names,
                                 &finisher->stage) &&
           replace(finisher);
}

static bool flatten(struct finisher *finisher) {
    struct sample_profile *profile = finisher->profile;
    struct sample_sums *sums = &profile->sums;
    if (profile->traits & TRAIT_CONTEXTS)
        return restructure_drop_contexts(sums->functions.items, sums->functions.count,
                                         profile->names, &finisher->stage) &&
               replace(finisher);
    if (!restructure_flatten(sums, &finisher->stage) || !replace(finisher))
        return false;
    VEC_FOR (function, &sums->functions)
        function->tree.nodes[1].count = node_entry_count(function->tree.nodes);
    return true;
}

static bool convert(struct finisher *finisher, const struct sample_options *options,
                    struct error *error) {
    struct sample_profile *profile = finisher->profile;
    if (options->structure == STRUCTURE_UNCHANGED)
        return true;
    bool ok = true;
    if (options->structure == STRUCTURE_FLAT)
        ok = flatten(finisher) || fail_memory(error);
    else if (profile->traits & TRAIT_CONTEXTS)
        ok = restructure_nest(&profile->sums, options->copies_to_base, profile->names,
                              &finisher->stage, error) &&
             (replace(finisher) || fail_memory(error));
    profile->traits &= ~(unsigned)TRAIT_CONTEXTS;
    return ok;
}

static int compare_functions(const void *left, const void *right) {
    const struct sample_function *a = left, *b = right;
    uint64_t a_total = a->tree.nodes->count, b_total = b->tree.nodes->count;
    return a_total != b_total ? COMPARE(b_total, a_total) : name_compare(a->name, b->name);
}

static void sort_functions(struct sample_profile *profile) {
    table_free(&profile->sums.index);
    vec_sort(&profile->sums.functions, compare_functions);
}

static bool finish(struct finisher *finisher, const struct sample_finishing *finishing,
                   struct error *error) {
    struct sample_profile *profile = finisher->profile;
    const struct sample_options *options = finishing->options;
    size_t hashes, symbols;
    // Checksums compete only once each function has one name.
    if (!count_hashes(profile, &hashes, &symbols) ||
        (finishing->remapping && !rename_all(finisher, renaming_remap, finishing->remapping)) ||
        (hashes && !rename_all(finisher, renaming_unhash, NULL)) ||
        !sample_sums_settle(&profile->sums, profile->pool) || !shed_cold(finisher, &options->cold))
        return fail_memory(error);
    if (!convert(finisher, options, error))
        return false;
    report_findings(finisher);
    if (name_patterns_given(&finishing->patterns) &&
        !sample_filter(&profile->sums, &finishing->patterns, finisher->diagnostics, error))
        return false;
    profile->is_hashed = hashes && !symbols && !finishing->remapping;
    if (finishing->can_hash && hashes && symbols && !options->uses_md5)
        diagnostics_add(
            finisher->diagnostics, DIAGNOSTIC_NOTE,
            "some inputs have only the MD5 hashes of their names, so the output has too");
    if (finishing->can_hash && (hashes || options->uses_md5))
        return sample_profile_hash(profile) || fail_memory(error);
    sort_functions(profile);
    return true;
}

static void finisher_free(struct finisher *finisher) {
    sample_stage_free(&finisher->stage);
    buffer_free(&finisher->text);
}

bool sample_profile_finish(struct sample_profile *profile, const struct sample_finishing *finishing,
                           struct diagnostics *diagnostics, struct error *error) {
    struct finisher finisher = {profile, .diagnostics = diagnostics};
    bool ok = finish(&finisher, finishing, error);
    finisher_free(&finisher);
    return ok;
}

void sample_profile_free(struct sample_profile *profile) {
    sample_sums_free(&profile->sums);
    strset_free(&profile->symbols);
}

bool sample_profile_load(struct sample_profile *profile, struct profile_file *file,
                         const struct discriminator_options *options,
                         struct sample_summary *summary, struct error *error) {
    static const struct sample_options defaults = SAMPLE_DEFAULTS;
    struct sample_reader reader = {profile->names, .options = *options};
    bool ok = sample_read(&reader, file, error) &&
              (sample_reader_commit(&reader, 0, 1, &profile->sums, &profile->symbols) ||
               fail_memory(error));
    bool has_summary = reader.has_summary;
    profile->traits = reader.traits;
    *summary = reader.summary;
    reader.summary = (struct sample_summary){0};
    sample_reader_free(&reader);
    return ok &&
           sample_profile_finish(profile, &(struct sample_finishing){.options = &defaults}, NULL,
                                 error) &&
           (has_summary ||
            sample_profile_summarize(profile, DEFAULT_CUTOFFS, DEFAULT_CUTOFF_COUNT, summary) ||
            fail_memory(error));
}

bool sample_profile_summarize(const struct sample_profile *profile, const uint32_t *cutoffs,
                              size_t cutoff_count, struct sample_summary *summary) {
    return sample_summarize(profile->sums.functions.items, profile->sums.functions.count, cutoffs,
                            cutoff_count, profile->names, profile->pool, summary);
}

bool sample_profile_hash(struct sample_profile *profile) {
    struct finisher finisher = {.profile = profile};
    bool ok = profile->is_hashed || rename_all(&finisher, renaming_hash, NULL);
    finisher_free(&finisher);
    profile->is_hashed = true;
    if (ok)
        sort_functions(profile);
    return ok;
}
