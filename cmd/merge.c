// profmerge merge
#include "base/clock.h"
#include "failure_policy.h"
#include "families.h"
#include "input_tally.h"
#include "inputs/shares.h"
#include "merge_stats.h"
#include "options/idle.h"
#include "options/llvm_release.h"
#include "os/os.h"
#include "report.h"
#include "supplement.h"
#include "ui/messages.h"
#include "ui/print.h"
#include "update.h"

struct merge_settings {
    struct input_settings inputs;
    struct merge_request request;
    struct supplement_settings supplement;
    const char *output, *remapping_file;
    struct failure_policy policy;
    struct update_settings update;
    uint64_t for_llvm;
    bool dumps_inputs, prints_stats;
};

#define S struct merge_settings
static const struct option OUTPUT_OPTIONS[] = {
    {"output", "FILE", "Write the merged profile to FILE (default: standard output)",
     TEXT_IN(S, output), .letter = 'o'},
    {"text", NULL, "Write text", SELECT_IN(S, request.encoding, ENCODING_TEXT)},
    {"binary", NULL, "Write the indexed format or, for samples, plain binary",
     SELECT_IN(S, request.encoding, ENCODING_BINARY)},
    {"extbinary", NULL, "Write the indexed format or, for samples, extensible binary (default)",
     SELECT_IN(S, request.encoding, ENCODING_EXTBINARY)},
    {"gcc", NULL, "unknown format is specified (GCC's form can be read, but not written)", REFUSED},
    {"for-llvm", "N",
     "Write the indexed version of LLVM N (default: the one that the inputs ask for)",
     NUMBER_IN(S, for_llvm)},
    {"function", "REGEX", "Keep only the functions that match",
     TEXT_IN(S, request.patterns.include)},
    {"no-function", "REGEX", "Leave out the functions that match",
     TEXT_IN(S, request.patterns.exclude)},
    {"remapping-file", "FILE", "Rename functions by the 'OLD NEW' lines of FILE",
     TEXT_IN(S, remapping_file), .letter = 'r'},
    {"failure-mode", "any|all|warn",
     "Fail if any input is bad (default), if none is good, or never", CHOICE_IN(S, policy.mode)},
    {"max-bad", "N[%]", "Skip up to N bad inputs, or N percent of all, and fail beyond that",
     TEXT_IN(S, policy.max_bad)},
    {"strict", NULL, "Fail on an empty or busy input, a conflict, an overflow or a wild counter",
     FLAG_IN(S, policy.is_strict)},
    {"update", NULL, "Add to what the output holds; any number may run at once",
     FLAG_IN(S, update.adds_to_output)},
    {"remove-inputs", NULL,
     "Remove the inputs that were merged; an output that exists needs --update",
     FLAG_IN(S, update.removes_inputs)},
    {"dump-input-file-list", NULL, "Only print the inputs and their weights",
     FLAG_IN(S, dumps_inputs)},
    {"stats", NULL, "Print counts, times and peak memory on standard error",
     FLAG_IN(S, prints_stats)},
    {0},
};
#undef S

// Everything that a merge holds.
struct job {
    struct merge_settings *settings;
    const struct invocation *invocation;
    struct input_reading reading;
    struct expansion expansion;
    struct remapping remapping;
    struct update update;
    struct stopwatch stopwatch;
    struct buffer advice; // a note for after the error
    struct outcome outcome;
};

static bool configure(struct job *job, struct error *error) {
    struct merge_settings *settings = job->settings;
    struct merge_request *request = &settings->request;
    if (!failure_policy_check(&settings->policy, error) ||
        !llvm_release(settings->for_llvm, job->invocation->program, &request->llvm, error) ||
        !merge_request_check(request, error))
        return false;
    if (settings->remapping_file && *settings->remapping_file) {
        request->remapping = &job->remapping;
        if (!remapping_load(&job->remapping, settings->remapping_file, error))
            return false;
    }
    // A dry run changes nothing.
    settings->update.removes_inputs &= !settings->dumps_inputs;
    struct merge_options options = {
        .request = *request, .takes_flawed_inputs = failure_policy_skips_bad(&settings->policy)};
    return supplement_configure(&settings->supplement, job->invocation, error) &&
           input_reading_start(&job->reading, job->invocation, options, error);
}

static bool list_inputs(struct job *job, struct error *error) {
    struct input_list *list = &job->reading.list;
    bool names_any = list->inputs.count;
    if (!update_begin(&job->update, list, merger_pool(job->reading.merger), &job->expansion,
                      error) ||
        !input_reading_expand(&job->reading, &job->expansion, error) ||
        !update_recover(&job->update, list, error))
        return false;
    // A missing path is an error in every failure mode.
    VEC_FOR (input, &list->inputs)
        if (input->status == INPUT_BAD)
            return fail(error, ERROR_FILE, "%s: %s", input->path, input->reason);
    // A directory that is emptied round by round may well be empty.
    size_t count = list->inputs.count;
    if (count == tally_inputs(list->inputs.items, count).directories &&
        !(names_any && job->settings->update.adds_to_output))
        return count
                   ? fail(error, ERROR_USAGE, "no input files specified: %s%s holds none",
                          list->inputs.items->path, count > 1 ? ", like each other directory," : "")
                   : fail(error, ERROR_USAGE, "no input files specified. See %s merge -help",
                          job->invocation->program);
    return update_enlist(&job->update, list, error);
}

static bool dump_inputs(const struct input_list *list, struct error *error) {
    struct buffer text = {0};
    VEC_FOR (input, &list->inputs) {
        if (input->is_directory)
            continue;
        buffer_put_decimal(&text, input->weight);
        buffer_printf(&text, ",%s\n", input->path);
    }
    return print_text("-", &text, error);
}

static bool read_inputs(struct job *job, struct error *error) {
    struct input_list *list = &job->reading.list;
    size_t old = job->update.old_outputs, count = list->inputs.count - old;
    if (!input_reading_read(&job->reading, error))
        return false;
    const struct input *inputs = list->inputs.items;
    if (old && inputs->status == INPUT_BAD)
        return fail(error, ERROR_DAMAGED, "%s: cannot update the output: %s", inputs->path,
                    inputs->reason);
    if (!count)
        return true;
    if (!judge_inputs(&job->settings->policy, inputs + old, count, &job->advice, error))
        return false;
    struct input_tally tally = tally_inputs(inputs + old, count);
    if ((tally.skipped || tally.deferred) && !tally.good)
        return job->settings->update.adds_to_output ||
               fail(error, ERROR_FILE, "no profile can be merged now");
    return shares_apply(job->reading.merger, list, error);
}

static void warn_of_idle_options(const struct job *job) {
    const struct merger *merger = job->reading.merger;
    const struct merge_request *request = &job->settings->request;
    enum family_row row = family_for(merger_family(merger), NULL);
    supplement_warn_of_idle_options(job->invocation, row);
    if (family_commands(row)->warn_after_merge)
        family_commands(row)->warn_after_merge(job->invocation, request,
                                               merger_result(merger, FAMILIES[row]));
    if (request->encoding == ENCODING_TEXT)
        options_idle(job->invocation, "for-llvm", "with --text");
    families_warn_of_others(job->invocation, row);
}

static bool combine(struct job *job, struct error *error) {
    struct merger *merger = job->reading.merger;
    if (!merger_finish(merger, error) ||
        !supplement_apply(&job->settings->supplement, job->invocation, merger, error))
        return false;
    warn_of_idle_options(job);
    bool ok = judge_findings(&job->settings->policy, merger, error);
    say_diagnostics(merger_diagnostics(merger));
    return ok;
}

static bool write_output(struct job *job, struct error *error) {
    const struct merge_settings *settings = job->settings;
    struct output output;
    if (!output_open(&output, settings->output, error))
        return false;
    // An input that is replaced exists nowhere else.
    output.durable = job->expansion.names_output;
    bool ok = settings->request.encoding == ENCODING_TEXT || !output_is_terminal(&output) ||
              fail(error, ERROR_USAGE,
                   "cannot write a binary profile to a terminal: use -o FILE or --text");
    ok = ok && merger_write(job->reading.merger, &output, error) &&
         update_seal(&job->update, &job->reading.list, &output, error) &&
         output_commit(&output, error);
    output_close(&output);
    job->stopwatch.write_calls = output.seconds;
    job->outcome.output = ok ? settings->output : NULL;
    return ok;
}

static bool merge(struct job *job, struct error *error) {
    static bool (*const steps[PHASE_COUNT])(struct job *,
                                            struct error *) = {[PHASE_LIST] = list_inputs,
                                                               [PHASE_READ] = read_inputs,
                                                               [PHASE_FINISH] = combine,
                                                               [PHASE_WRITE] = write_output};
    if (!input_reading_gather(&job->reading, job->invocation, error) || !configure(job, error))
        return false;
    if (job->settings->dumps_inputs)
        return list_inputs(job, error) && dump_inputs(&job->reading.list, error);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        if (!steps[phase](job, error))
            return false;
        stopwatch_lap(&job->stopwatch, phase);
    }
    if (job->settings->prints_stats)
        say_stats(job->reading.merger, &job->stopwatch);
    return true;
}

static int run(void *argument, const struct invocation *invocation) {
    struct merge_settings *settings = argument;
    // A profile that did not arrive is a failure to report, unlike text that nobody wants to read.
    os_survive_broken_pipes();
    struct job job = {settings, invocation, .reading.settings = &settings->inputs,
                      .update = {&settings->update, .output = settings->output},
                      .stopwatch.lap_start = clock_seconds()};
    struct error error, late_error;
    if (!report_check(&job.reading, settings->output, &error))
        return say_failure(&error);

    int status = merge(&job, &error) ? EXIT_SUCCESS : say_failure(&error);
    job.outcome.failure = status ? error.text : NULL;
    if (job.advice.size)
        say_note("%.*s", (int)job.advice.size, job.advice.data);
    if (!update_end(&job.update, &late_error)) {
        error = status ? error : late_error;
        job.outcome.failure = error.text;
        status = say_failure(&late_error);
    }
    if (!report_write(&job.reading, &job.outcome, &late_error))
        status = say_failure(&late_error);
    if (status && job.outcome.output && !settings->update.removes_inputs)
        say_note("the merge itself succeeded, and the output holds these inputs now");

    input_reading_free(&job.reading);
    update_free(&job.update);
    remapping_free(&job.remapping);
    buffer_free(&job.advice);
    return status;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "FILE|DIRECTORY...",
    .summary = "Merge profiles into one",
    .groups =
        (const struct option_group[]){
            {"Inputs", INPUT_OPTIONS, offsetof(struct merge_settings, inputs)},
            {"Output", OUTPUT_OPTIONS, 0},
            {"Supplementing", SUPPLEMENT_OPTIONS, offsetof(struct merge_settings, supplement)},
            {0},
        },
    .takes = {[OPTIONS_TO_READ] = true, [OPTIONS_TO_MERGE] = true},
    .defaults = &(const struct merge_settings){.supplement.options = SUPPLEMENT_DEFAULTS,
                                               .output = "-",
                                               .for_llvm = NO_RELEASE_OPTION},
    .settings_size = sizeof(struct merge_settings),
    .run = run,
};
