#include "failure_policy.h"

#include "base/numbers.h"
#include "input_tally.h"
#include "ui/messages.h"

enum { MAX_FINDINGS_SHOWN = 20 };

// Gives the number of bad inputs that are allowed among `count`.
static bool parse_max_bad(const char *text, size_t count, uint64_t *allowed) {
    double percent;
    bool is_percent;
    if (parse_decimal(str_from(text), allowed))
        return true;
    if (!parse_proportion(str_from(text), &percent, &is_percent) || !is_percent || percent > 100)
        return false;
    // The small term keeps 29% of 100 from coming out as 28.999...
    *allowed = (uint64_t)(percent * (double)count / 100 + 1e-6);
    return true;
}

bool failure_policy_check(const struct failure_policy *policy, struct error *error) {
    uint64_t allowed;
    return !policy->max_bad || parse_max_bad(policy->max_bad, 0, &allowed) ||
           fail(error, ERROR_USAGE,
                "for the --max-bad option: '%s' is not a whole number or a percentage",
                policy->max_bad);
}

static const struct input *first_with(const struct input *inputs, enum input_status status) {
    while (inputs->status != status)
        inputs++;
    return inputs;
}

static void say_skipped(const struct input *inputs, size_t count, enum input_status status,
                        size_t skipped) {
    if (!skipped)
        return;
    const struct input *first = first_with(inputs, status);
    say_warning("%zu of %zu inputs %s skipped: %s: %s%s", skipped, count,
                skipped > 1 ? "are" : "is", first->path, first->reason, skipped > 1 ? "; ..." : "");
}

static void say_inputs(const struct input *inputs, size_t count, struct input_tally tally) {
    say_skipped(inputs, count, INPUT_SKIPPED, tally.skipped);
    say_skipped(inputs, count, INPUT_DEFERRED, tally.deferred);
    if (tally.empty)
        say_warning("%zu of %zu inputs %s empty and skipped, perhaps from crashed runs: %s%s",
                    tally.empty, count, tally.empty > 1 ? "are" : "is",
                    first_with(inputs, INPUT_EMPTY)->path, tally.empty > 1 ? ", ..." : "");
    for (const struct input *input = inputs; input < inputs + count; input++) {
        if (input->status == INPUT_BAD)
            say_bad_input(input);
        else if (input_is_flawed(input))
            say_warning("%s: %s: " FLAW_OUTCOME, input->path, input->facts.flaw.data);
    }
}

// Skipping is advised only where something would be left.
static void advise_on_bad(const struct input *inputs, size_t count, struct input_tally tally,
                          struct buffer *advice) {
    bool has_sound_functions = false;
    for (size_t i = 0; i < count; i++)
        has_sound_functions |= inputs[i].facts.flaw.size > 0;
    if (tally.good || has_sound_functions)
        buffer_printf(advice, "; --failure-mode=all or --max-bad=N skips bad inputs%s",
                      has_sound_functions
                          ? ", and of one with wild counters only the functions that have them"
                          : "");
}

bool judge_inputs(const struct failure_policy *policy, const struct input *inputs, size_t count,
                  struct buffer *advice, struct error *error) {
    struct input_tally tally = tally_inputs(inputs, count);
    say_inputs(inputs, count, tally);
    uint64_t allowed = policy->mode == FAIL_IF_ANY ? 0 : UINT64_MAX;
    if (policy->max_bad)
        parse_max_bad(policy->max_bad, count, &allowed);
    size_t bad = tally.bad + tally.flawed;
    if (bad > allowed || (tally.bad && !tally.good && policy->mode != FAIL_NEVER)) {
        buffer_printf(advice, "%zu of %zu inputs %s bad", bad, count, bad > 1 ? "are" : "is");
        if (policy->max_bad && bad > allowed)
            buffer_printf(advice, ", which is more than --max-bad=%s allows", policy->max_bad);
        else
            advise_on_bad(inputs, count, tally, advice);
        return fail(error, ERROR_DAMAGED, "no profile can be merged");
    }
    if (policy->is_strict && tally.deferred)
        return fail(error, ERROR_FILE, "%s: an input that is left is not allowed with --strict",
                    first_with(inputs, INPUT_DEFERRED)->path);
    if (policy->is_strict && tally.flawed)
        return fail(error, ERROR_DAMAGED, "a wild counter is not allowed with --strict");
    return !policy->is_strict || !tally.empty ||
           fail(error, ERROR_DAMAGED, "%s: an empty input is not allowed with --strict",
                first_with(inputs, INPUT_EMPTY)->path);
}

bool judge_findings(const struct failure_policy *policy, const struct merger *merger,
                    struct error *error) {
    size_t input_count, count = merger_diagnostics(merger)->findings.count, overflows = 0;
    const struct input *inputs = merger_inputs(merger, &input_count);
    bool was_said[FINDING_KINDS] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct finding *finding = &merger_diagnostics(merger)->findings.items[i];
        overflows += finding_is_overflow(finding->kind);
        if (i >= MAX_FINDINGS_SHOWN)
            continue;
        say_plain("%s: %.*s: %s", inputs[finding->input].path,
                  (int)MIN(finding->function.size, INT32_MAX), finding->function.data,
                  finding_text(finding->kind));
        if (!was_said[finding->kind] && finding_suggests_other_binary(finding->kind))
            say_plain(
                "Make sure that all profile data to be merged is generated from the same binary.");
        was_said[finding->kind] = true;
    }
    if (count > MAX_FINDINGS_SHOWN)
        say_note("%zu more messages about single functions are not shown; --report lists them all",
                 count - MAX_FINDINGS_SHOWN);
    return !policy->is_strict || !count ||
           fail(error, ERROR_DAMAGED,
                "conflicts (%zu) and overflows (%zu) are not allowed with --strict",
                count - overflows, overflows);
}
