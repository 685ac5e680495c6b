#include "sample/merge.h"

#include "io/lines.h"
#include "profile/histogram.h"
#include "sample/discriminators.h"
#include "sample/loaded.h"
#include "ui/messages.h"

#define S struct sample_settings
const struct option SAMPLE_OPTIONS[] = {
    {"compress-all-sections", NULL, "Compress the sections of extensible binary",
     FLAG_IN(S, options.compresses)},
    {"use-md5", NULL, "Write MD5 hashes in place of names", FLAG_IN(S, options.uses_md5)},
    {"split-layout", NULL, "Keep functions without inlined calls in a section of their own",
     FLAG_IN(S, options.splits)},
    {"gen-partial-profile", NULL, "Mark the profile as partial: code that it lacks is not cold",
     FLAG_IN(S, options.is_partial)},
    {"extbinary-write-vtable-type-prof", NULL, "Keep vtable counts, in a form that needs LLVM 22",
     FLAG_IN(S, options.writes_vtables)},
    {"prof-sym-list", "FILE", "Add the symbols of FILE, one a line, to the symbol list",
     TEXT_IN(S, symbol_file)},
    {"drop-profile-symbol-list", NULL, "Leave out the symbol lists of the inputs",
     FLAG_IN(S, options.drops_symbols)},
    {"output-size-limit", "BYTES", "Leave out the coldest functions until the output fits",
     NUMBER_IN(S, options.size_limit)},
    {"convert-sample-profile-layout", "nest|flat",
     "Turn contexts into inlined calls, or either into plain functions",
     CHOICE_IN(S, options.structure)},
    {"generate-merged-base-profiles", NULL, "When nesting, also add each context to its function",
     FLAG_IN(S, options.copies_to_base)},
    {"sample-merge-cold-context", NULL, "Shorten cold contexts, and add up those that become equal",
     FLAG_IN(S, options.cold.merges)},
    {"sample-trim-cold-context", NULL, "Leave out cold contexts or functions",
     FLAG_IN(S, options.cold.trims)},
    {"sample-frame-depth-for-cold-context", "N", "Shorten cold contexts to N frames (default: 1)",
     NUMBER_IN(S, options.cold.frames)},
    {"profile-summary-cutoff-cold", "N",
     "Counts outside the hottest N millionths of all samples are cold (default: 999999)",
     NUMBER_IN(S, options.cold.cutoff)},
    {"profile-summary-cold-count", "N", "Counts below N are cold, whatever their share",
     NUMBER_IN(S, options.cold.count)},
    DISCRIMINATOR_OPTIONS(S, options.discriminators),
    {"supplement-instr-with-sample", "FILE",
     "Warm up the cold functions of an instrumentation profile that FILE's samples show to run",
     TEXT_IN(S, supplement_file)},
    {"suppl-min-size-threshold", "N",
     "Supplement only functions with N counters or more (default: 10)",
     NUMBER_IN(S, supplement.min_counters)},
    {"zero-counter-threshold", "RATIO",
     "Mark a function as hot or warm, and scale nothing, if more of its counters are 0 (default: "
     "0.7)",
     REAL_IN(S, supplement.max_zero_ratio)},
    {"instr-prof-cold-threshold", "N",
     "Supplement only functions with no count above N (default: by the summary)",
     NUMBER_IN(S, supplement.cold_count)},
    {0},
};
#undef S

#define ONLY_FOR_INSTR "-supplement-instr-with-sample can only work with -instr. "

static bool load_symbols(struct strset *symbols, const char *path, struct error *error) {
    struct buffer contents = {0};
    struct lines lines;
    bool ok = lines_load(path, &contents, &lines, error);
    for (struct str line; ok && lines_next(&lines, &line);)
        ok = strset_add(symbols, line, NULL) || fail_memory(error);
    buffer_free(&contents);
    return ok;
}

static bool is_given(const char *path) {
    return path && *path;
}

bool sample_configure(struct sample_settings *settings, struct merge_options *options,
                      struct error *error) {
    const struct cold_options *cold = &settings->options.cold;
    options->sample = &settings->options;
    if (!cold->frames)
        return fail(
            error, ERROR_USAGE,
            "for the --sample-frame-depth-for-cold-context option: a context needs a frame");
    if (cold->cutoff >= CUTOFF_SCALE)
        return fail(error, ERROR_USAGE,
                    "for the --profile-summary-cutoff-cold option: the most is %d",
                    CUTOFF_SCALE - 1);
    if (is_given(settings->supplement_file)) {
        if (options->family == FAMILY_SAMPLE)
            return fail(error, ERROR_USAGE, ONLY_FOR_INSTR);
        // A function that never ran may yet be marked as hot.
        settings->supplement.is_sparse = options->instr.is_sparse;
        options->instr.is_sparse = false;
    }
    return !is_given(settings->symbol_file) ||
           load_symbols(&settings->options.symbols, settings->symbol_file, error);
}

bool sample_supplement(const struct sample_settings *settings, struct merger *merger,
                       struct error *error) {
    if (!is_given(settings->supplement_file))
        return true;
    void *shared = merger_result(merger, &instr_family);
    if (!shared)
        return fail(error, ERROR_USAGE, ONLY_FOR_INSTR);
    const char *path = settings->supplement_file;
    struct source source = {0};
    struct loaded_samples samples;
    loaded_samples_init(&samples, merger_pool(merger));
    bool ok =
        source_open(&source, path, error) &&
        loaded_samples_read(&samples, path, &source, &settings->options.discriminators, error);
    if (!ok)
        error_prefix(error, path);
    struct diagnostics diagnostics = {0};
    // The merger lends its result for reading, but owns it as something that can change.
    struct instr_profile *profile = (struct instr_profile *)&instr_family_result(shared)->profile;
    ok = ok && (supplement(profile, &samples.profile, &samples.summary, &settings->supplement,
                           &diagnostics) ||
                fail_memory(error));
    say_diagnostics(&diagnostics);
    diagnostics_free(&diagnostics);
    loaded_samples_deinit(&samples);
    source_free(&source);
    return ok;
}

void sample_settings_free(struct sample_settings *settings) {
    strset_free(&settings->options.symbols);
}
