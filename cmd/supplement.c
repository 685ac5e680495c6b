#include "supplement.h"

#include "instr/settings.h"
#include "options/idle.h"
#include "sample/loaded.h"
#include "sample/settings.h"
#include "ui/messages.h"

#define S struct supplement_settings
const struct option SUPPLEMENT_OPTIONS[] = {
    {"supplement-instr-with-sample", "FILE",
     "Warm up the cold functions of an instrumentation profile that FILE's samples show to run",
     TEXT_IN(S, file)},
    {"suppl-min-size-threshold", "N",
     "Supplement only functions with N counters or more (default: 10)",
     NUMBER_IN(S, options.min_counters)},
    {"zero-counter-threshold", "RATIO",
     "Mark a function as hot or warm, and scale nothing, if more of its counters are 0 (default: "
     "0.7)",
     REAL_IN(S, options.max_zero_ratio)},
    {"instr-prof-cold-threshold", "N",
     "Supplement only functions with no count above N (default: by the summary)",
     NUMBER_IN(S, options.cold_count)},
    {0},
};
#undef S

#define ONLY_FOR_INSTR "-supplement-instr-with-sample can only work with -instr. "

static bool is_given(const struct supplement_settings *settings) {
    return settings->file && *settings->file;
}

bool supplement_configure(struct supplement_settings *settings, const struct invocation *invocation,
                          struct error *error) {
    if (!is_given(settings))
        return true;
    if (invocation->only && invocation->only != &instr_family)
        return fail(error, ERROR_USAGE, ONLY_FOR_INSTR);
    // A function that never ran may yet be marked as hot.
    struct instr_options *instr = &instr_settings_of(invocation)->options;
    settings->options.is_sparse = instr->is_sparse;
    instr->is_sparse = false;
    return true;
}

bool supplement_apply(const struct supplement_settings *settings,
                      const struct invocation *invocation, struct merger *merger,
                      struct error *error) {
    if (!is_given(settings))
        return true;
    void *result = merger_result(merger, &instr_family);
    if (!result)
        return fail(error, ERROR_USAGE, ONLY_FOR_INSTR);
    struct profile_file file = {0};
    struct loaded_samples samples;
    loaded_samples_init(&samples, merger_pool(merger));
    bool ok = profile_file_open(&file, settings->file, 0, error) &&
              loaded_samples_read(&samples, settings->file, &file,
                                  &sample_settings_of(invocation)->options.discriminators, error);
    if (!ok)
        error_prefix(error, settings->file);
    struct diagnostics diagnostics = {0};
    ok = ok && (supplement(instr_family_result(result), &samples.profile, &samples.summary,
                           &settings->options, &diagnostics) ||
                fail_memory(error));
    say_diagnostics(&diagnostics);
    diagnostics_free(&diagnostics);
    loaded_samples_deinit(&samples);
    source_free(&file.source);
    return ok;
}

void supplement_warn_of_idle_options(const struct invocation *invocation, enum family_row merged) {
    static const char *const helpers =
        "suppl-min-size-threshold zero-counter-threshold instr-prof-cold-threshold profile-isfs "
        "fs-discriminator-pass";
    if (merged != FAMILY_INSTR) {
        options_idle_on(invocation, SUPPLEMENT_OPTIONS, FAMILIES[merged]);
        return;
    }
    // The last two are those of sample profiles, and say how to read the supplement.
    options_idle_without(invocation, helpers, "supplement-instr-with-sample");
    options_heed(invocation, helpers);
}
