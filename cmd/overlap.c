// profmerge overlap: its options, and the choice of what compares two files.
#include "family/comparison.h"

#include "command.h"
#include "ui/messages.h"
#include "ui/print.h"

#include <stdio.h>

#define S struct overlap_settings
static const struct option OPTIONS[] = {
    {"output", "FILE", "Write to FILE (default: standard output)", TEXT_IN(S, output),
     .letter = 'o'},
    {"show-format", "text|json|yaml", "The form of the output", CHOICE_IN(S, format)},
    {"instr", NULL, "Expect instrumentation profiles (default: go by content)",
     SELECT_IN(S, family, FAMILY_INSTR)},
    {"sample", NULL, "Expect sample profiles", SELECT_IN(S, family, FAMILY_SAMPLE)},
    {"function", "TEXT", "Also compare each function whose name holds TEXT", TEXT_IN(S, function)},
    {"value-cutoff", "N", "Also compare each function with a count of N or more in TEST",
     NUMBER_IN(S, value_cutoff)},
    {"cs", NULL, "Compare the context-sensitive counts of instrumentation profiles",
     FLAG_IN(S, context_sensitive)},
    {"fail-under", "PERCENT", "Exit with status 1 if the overlap is lower", REAL_IN(S, fail_under)},
    {0},
};
#undef S

static bool open_profile(struct source *source, const char *path, enum format *format,
                         struct error *error) {
    if (source_open(source, path, error) && source_format(source, format, error))
        return true;
    error_prefix(error, path);
    return false;
}

static bool is_instrumentation(enum format format) {
    return format == FORMAT_RAW || format == FORMAT_INDEXED || format == FORMAT_TEXT;
}

static bool open_both(const struct comparison *comparison, bool *is_sample, struct error *error) {
    const char *base_path = comparison->base_path, *test_path = comparison->test_path;
    enum format base, test;
    if (!open_profile(comparison->base, base_path, &base, error) ||
        !open_profile(comparison->test, test_path, &test, error))
        return false;
    enum family_choice family = comparison->settings->family;
    bool base_is_sample = family_is_sample(family, base);
    *is_sample = base_is_sample || family_is_sample(family, test);
    if (*is_sample && family == FAMILY_BY_CONTENT &&
        is_instrumentation(base_is_sample ? test : base))
        return fail(error, ERROR_USAGE,
                    "cannot compare the sample profile %s with the instrumentation profile %s",
                    base_is_sample ? base_path : test_path, base_is_sample ? test_path : base_path);
    return true;
}

static bool compare(struct comparison *comparison, struct error *error) {
    bool is_sample;
    if (!open_both(comparison, &is_sample, error))
        return false;
    comparison->seen = (struct profiles_seen){.instr = !is_sample, .samples = is_sample};
    struct document document;
    if (comparison->settings->format != SHOW_TEXT) {
        comparison->document = &document;
        document_open(&document, comparison->settings->format, comparison->out);
        document_map(&document, NULL);
        document_string(&document, "family", is_sample ? "sample" : "instrumentation");
        document_string(&document, "base", comparison->base_path);
        document_string(&document, "test", comparison->test_path);
    }
    bool ok = (is_sample ? overlap_sample : overlap_instr)(comparison, error);
    if (comparison->document)
        document_close(&document);
    comparison->document = NULL;
    return ok;
}

// Goes by the figure as it is printed: equal profiles add up to 100% only within rounding errors.
static int judge(double percent, double least) {
    char printed[32];
    (void)snprintf(printed, sizeof printed, "%.3f", percent);
    if (least == 0 || strtod(printed, NULL) >= least)
        return EXIT_SUCCESS;
    say_error("the overlap is %s%%, which is below --fail-under=%g", printed, least);
    return EXIT_FAILURE;
}

static void warn_of_idle_options(const struct invocation *invocation,
                                 const struct profiles_seen *seen) {
    options_idle_by_content(invocation, seen, NULL, SAMPLE_OVERLAP_OPTIONS);
    if (!seen->ir_level)
        options_idle(invocation, "cs", seen->samples ? ON_SAMPLES : ON_FRONT_END);
    options_idle_with(invocation, "profile-summary-cutoff-hot", "profile-summary-hot-count");
}

static int run(void *argument, const struct invocation *invocation) {
    const struct overlap_settings *settings = argument;
    if (invocation->operands.count != 2) {
        say_error("overlap takes two files, a base profile and a test profile, but got %zu",
                  invocation->operands.count);
        return EXIT_FAILURE;
    }
    struct error error;
    if (!output_spares_inputs(settings->output, &invocation->operands, &error))
        return say_failure(&error);
    if (!(settings->fail_under >= 0 && settings->fail_under <= 100)) {
        say_error("for the --fail-under option: %g is not a percentage from 0 to 100",
                  settings->fail_under);
        return EXIT_FAILURE;
    }
    struct source base = {0}, test = {0};
    struct buffer out = {0};
    struct comparison comparison = {.settings = settings,
                                    .base_path = invocation->operands.items[0],
                                    .test_path = invocation->operands.items[1],
                                    .base = &base,
                                    .test = &test,
                                    .pool = pool_create(pool_available_threads()),
                                    .out = &out};
    bool ok = (comparison.pool || fail_memory(&error)) && compare(&comparison, &error);
    if (ok)
        warn_of_idle_options(invocation, &comparison.seen);
    pool_destroy(comparison.pool);
    source_free(&base);
    source_free(&test);
    int status = ok ? print_all(settings->output, &out) : say_failure(&error);
    buffer_free(&out);
    return status == EXIT_SUCCESS ? judge(comparison.percent, settings->fail_under) : status;
}

const struct command overlap_command = {
    .name = "overlap",
    .operands = "BASE TEST",
    .summary = "Measure how alike two profiles are",
    .groups =
        (const struct option_group[]){
            {"Options", OPTIONS, 0},
            {"Sample profiles", SAMPLE_OVERLAP_OPTIONS, offsetof(struct overlap_settings, sample)},
            {0},
        },
    .defaults = &(const struct overlap_settings){.output = "-",
                                                 .function = "",
                                                 .value_cutoff = UINT64_MAX,
                                                 .sample = SAMPLE_OVERLAP_DEFAULTS},
    .settings_size = sizeof(struct overlap_settings),
    .run = run,
};
