// `merge` for sample profiles.
#include "formats/sample/family.h"
#include "io/lines.h"
#include "options/idle.h"
#include "sample/commands.h"
#include "sample/discriminators.h"

#define S struct sample_settings
const struct option SAMPLE_MERGE_OPTIONS[] = {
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
    DISCRIMINATOR_OPTIONS,
    {0},
};
#undef S

static bool load_symbols(struct strset *symbols, const char *path, struct error *error) {
    struct buffer contents = {0};
    struct lines lines;
    bool ok = lines_load(path, &contents, &lines, error);
    for (struct str line; ok && lines_next(&lines, &line);)
        ok = strset_add(symbols, line, NULL) || fail_memory(error);
    buffer_free(&contents);
    return ok;
}

bool sample_configure(void *argument, const void **options, struct error *error) {
    struct sample_settings *settings = argument;
    const struct cold_options *cold = &settings->options.cold;
    *options = &settings->options;
    if (!cold->frames)
        return fail(
            error, ERROR_USAGE,
            "for the --sample-frame-depth-for-cold-context option: a context needs a frame");
    if (cold->cutoff >= CUTOFF_SCALE)
        return fail(error, ERROR_USAGE,
                    "for the --profile-summary-cutoff-cold option: the most is %d",
                    CUTOFF_SCALE - 1);
    return !settings->symbol_file || !*settings->symbol_file ||
           load_symbols(&settings->options.symbols, settings->symbol_file, error);
}

// The library itself warns of the options that only extensible binary can hold.
void sample_warn_after_merge(const struct invocation *invocation,
                             const struct merge_request *request, const void *result) {
    struct sample_settings *settings = sample_settings_of(invocation);
    if (settings->options.structure != STRUCTURE_NESTED)
        options_idle(invocation, "generate-merged-base-profiles",
                     "without --convert-sample-profile-layout=nest");
    options_idle_without(invocation, "sample-frame-depth-for-cold-context",
                         "sample-merge-cold-context");
    options_idle_without(invocation, "profile-summary-cutoff-cold profile-summary-cold-count",
                         "sample-merge-cold-context sample-trim-cold-context");
    options_idle_with(invocation, "profile-summary-cutoff-cold", "profile-summary-cold-count");
    if (request->encoding == ENCODING_BINARY)
        options_idle(invocation, "extbinary-write-vtable-type-prof for-llvm", "with --binary");
    settings->saw_flow_sensitive = sample_family_result(result)->traits & TRAIT_FLOW_SENSITIVE;
    warn_of_idle_discriminators(invocation);
}
