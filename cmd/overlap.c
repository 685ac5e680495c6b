// profmerge overlap: its options, and the choice of what compares two files.
#include "families.h"
#include "options/command.h"
#include "ui/messages.h"
#include "ui/print.h"

#include <stdio.h>

#define S struct overlap_settings
static const struct option OPTIONS[] = {
    {"output", "FILE", "Write to FILE (default: standard output)", TEXT_IN(S, output),
     .letter = 'o'},
    {"show-format", "text|json|yaml", "The form of the output", CHOICE_IN(S, format)},
    {"function", "TEXT", "Also compare each function whose name holds TEXT", TEXT_IN(S, function)},
    {"value-cutoff", "N", "Also compare each function with a count of N or more in TEST",
     NUMBER_IN(S, value_cutoff)},
    {"fail-under", "PERCENT", "Exit with status 1 if the overlap is lower", REAL_IN(S, fail_under)},
    {0},
};
#undef S

static bool open_profile(struct profile_file *file, const char *path, struct error *error) {
    if (profile_file_open(file, path, 0, error))
        return true;
    error_prefix(error, path);
    return false;
}

// NULL if it is no profile that can be read.
static const struct family *family_of(const struct profile_file *file) {
    return file->format && !file->format->is_unsupported ? file->format->family : NULL;
}

static bool choose_family(const struct comparison *comparison, enum family_row *row,
                          struct error *error) {
    const struct family *only = comparison->invocation->only;
    const struct family *base = family_of(comparison->base), *test = family_of(comparison->test);
    *row = family_for(only ? only : base ? base : test, NULL);
    if (only || !base || !test || base == test)
        return true;
    // The families are named in one order, whichever file has which.
    bool is_base_first = *row > family_for(test, NULL);
    return fail(error, ERROR_USAGE, "cannot compare the %s profile %s with the %s profile %s",
                (is_base_first ? base : test)->name,
                is_base_first ? comparison->base_path : comparison->test_path,
                (is_base_first ? test : base)->name,
                is_base_first ? comparison->test_path : comparison->base_path);
}

static bool compare(struct comparison *comparison, struct error *error) {
    enum family_row row;
    if (!open_profile(comparison->base, comparison->base_path, error) ||
        !open_profile(comparison->test, comparison->test_path, error) ||
        !choose_family(comparison, &row, error))
        return false;
    struct document document;
    if (comparison->settings->format != SHOW_TEXT) {
        comparison->document = &document;
        document_open(&document, comparison->settings->format, comparison->out);
        document_map(&document, NULL);
        document_string(&document, "family", FAMILIES[row]->name);
        document_string(&document, "base", comparison->base_path);
        document_string(&document, "test", comparison->test_path);
    }
    bool ok = family_commands(row)->overlap(comparison, error);
    if (comparison->document)
        document_close(&document);
    comparison->document = NULL;
    if (ok) {
        families_warn_of_others(comparison->invocation, row);
        if (family_commands(row)->warn_after_overlap)
            family_commands(row)->warn_after_overlap(comparison->invocation);
    }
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

static int run(void *argument, const struct invocation *invocation) {
    const struct overlap_settings *settings = argument;
    if (invocation->operands.count != 2) {
        say_error("overlap takes two files, a base profile and a test profile, but got %zu",
                  invocation->operands.count);
        return EXIT_FAILURE;
    }
    struct error error;
    if (!output_spares_inputs(settings->output, invocation->operands.items,
                              invocation->operands.count, &error))
        return say_failure(&error);
    if (!(settings->fail_under >= 0 && settings->fail_under <= 100)) {
        say_error("for the --fail-under option: %g is not a percentage from 0 to 100",
                  settings->fail_under);
        return EXIT_FAILURE;
    }
    struct profile_file base = {0}, test = {0};
    struct buffer out = {0};
    struct comparison comparison = {.settings = settings,
                                    .invocation = invocation,
                                    .base_path = invocation->operands.items[0],
                                    .test_path = invocation->operands.items[1],
                                    .base = &base,
                                    .test = &test,
                                    .pool = pool_create(pool_available_threads()),
                                    .out = &out};
    bool ok = (comparison.pool || fail_memory(&error)) && compare(&comparison, &error);
    pool_destroy(comparison.pool);
    source_free(&base.source);
    source_free(&test.source);
    int status = ok ? print_all(settings->output, &out) : say_failure(&error);
    buffer_free(&out);
    return status == EXIT_SUCCESS ? judge(comparison.percent, settings->fail_under) : status;
}

const struct command overlap_command = {
    .name = "overlap",
    .operands = "BASE TEST",
    .summary = "Measure how alike two profiles are",
    .groups = (const struct option_group[]){{"Options", OPTIONS, 0}, {0}},
    .takes = {[OPTIONS_TO_OVERLAP] = true},
    .defaults =
        &(const struct overlap_settings){.output = "-", .function = "", .value_cutoff = UINT64_MAX},
    .settings_size = sizeof(struct overlap_settings),
    .run = run,
};
