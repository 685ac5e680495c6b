// profmerge merge
#include "base/clock.h"
#include "input_options.h"
#include "llvm_release.h"
#include "merge_messages.h"
#include "messages.h"
#include "print.h"
#include "sample/merge_options.h"

#include <signal.h>

struct merge_settings {
    struct input_settings inputs;
    struct sample_settings sample;
    struct merge_options options;
    const char *output, *remapping_file;
    enum failure_mode failure_mode;
    uint64_t for_llvm;
    bool dumps_inputs, prints_stats;
};

#define S struct merge_settings
static const struct option OUTPUT_OPTIONS[] = {
    {"output", "FILE", "Write the merged profile to FILE (default: standard output)",
     TEXT_IN(S, output), .letter = 'o'},
    {"text", NULL, "Write text", SELECT_IN(S, options.encoding, ENCODING_TEXT)},
    {"binary", NULL, "Write the indexed format or, for samples, plain binary",
     SELECT_IN(S, options.encoding, ENCODING_BINARY)},
    {"extbinary", NULL, "Write the indexed format or, for samples, extensible binary (default)",
     SELECT_IN(S, options.encoding, ENCODING_EXTBINARY)},
    {"gcc", NULL, "unknown format is specified (GCC's form can be read, but not written)", REFUSED},
    {"function", "REGEX", "Keep only the functions that match",
     TEXT_IN(S, options.patterns.include)},
    {"no-function", "REGEX", "Leave out the functions that match",
     TEXT_IN(S, options.patterns.exclude)},
    {"remapping-file", "FILE", "Rename functions by the 'OLD NEW' lines of FILE",
     TEXT_IN(S, remapping_file), .letter = 'r'},
    {"failure-mode", "any|all|warn",
     "Fail if any input is bad (default), if none is good, or never", CHOICE_IN(S, failure_mode)},
    {"dump-input-file-list", NULL, "Only print the inputs and their weights",
     FLAG_IN(S, dumps_inputs)},
    {"stats", NULL, "Print counts, times and peak memory on standard error",
     FLAG_IN(S, prints_stats)},
    {0},
};

#define NO_MEMPROF "MemProf profiles cannot be read or written"
static const struct option INSTR_OPTIONS[] = {
    {"sparse", NULL, "Leave out functions that never ran", FLAG_IN(S, options.instr.is_sparse)},
    {"for-llvm", "N",
     "Write the indexed version of LLVM N (default: the one that the inputs ask for)",
     NUMBER_IN(S, for_llvm)},
    {"write-prev-version", NULL, "Write indexed version 11 at most",
     FLAG_IN(S, options.instr.version.wants_previous)},
    {"keep-vtable-symbols", NULL, "Keep the names of vtables",
     FLAG_IN(S, options.instr.keeps_vtable_names)},
    {"allow-mixed-kinds", NULL, "Add up profiles whose counters mean different things",
     FLAG_IN(S, options.instr.allows_mixed_kinds)},
    {"temporal-profile-trace-reservoir-size", "N",
     "Keep a sample of at most N temporal traces (default: 100)",
     NUMBER_IN(S, options.instr.traces.reservoir_size)},
    {"temporal-profile-max-trace-length", "N",
     "Cut temporal traces to N functions (default: 10000)",
     NUMBER_IN(S, options.instr.traces.max_length)},
    {"max-debug-info-correlation-warnings", "N",
     "Print at most N warnings about a file's debug info (default: 5; 0: all)",
     NUMBER_IN(S, options.instr.max_correlation_warnings)},
    {"memprof-version", NULL, NO_MEMPROF, REFUSED},
    {"memprof-full-schema", NULL, NO_MEMPROF, REFUSED},
    {"memprof-random-hotness", NULL, NO_MEMPROF, REFUSED},
    {"memprof-random-hotness-seed", NULL, NO_MEMPROF, REFUSED},
    {0},
};
#undef S

// Everything that a merge holds. All zeros to start with.
struct job {
    struct input_list list;
    struct remapping remapping;
    struct merger *merger;
    struct stopwatch stopwatch;
};

static bool prepare(struct merge_settings *settings, const struct invocation *invocation,
                    struct job *job, struct error *error) {
    struct merge_options *options = &settings->options;
    struct name_filter filter;
    if (!llvm_release(settings->for_llvm, invocation->program, &options->instr.version.llvm,
                      error) ||
        !name_filter_init(&filter, &options->patterns, error))
        return false;
    name_filter_deinit(&filter);
    if (settings->remapping_file && *settings->remapping_file) {
        options->remapping = &job->remapping;
        if (!remapping_load(&job->remapping, settings->remapping_file, error))
            return false;
    }
    if (!inputs_gather(&settings->inputs, invocation, &job->list, error) ||
        !inputs_configure(&settings->inputs, options, error) ||
        !sample_configure(&settings->sample, options, error))
        return false;
    job->merger = merger_create(options);
    if (!job->merger)
        return fail_memory(error);
    if (!input_list_expand(&job->list, settings->output, merger_pool(job->merger), error))
        return false;
    return job->list.inputs.count ||
           fail(error, ERROR_USAGE, "no input files specified. See %s merge -help",
                invocation->program);
}

static int dump_inputs(const struct input_list *list) {
    struct buffer text = {0};
    VEC_FOR (input, &list->inputs) {
        buffer_put_decimal(&text, input->weight);
        buffer_printf(&text, ",%s\n", input->path);
    }
    return print_all("-", &text);
}

static bool write_output(const struct merge_settings *settings, struct job *job,
                         struct error *error) {
    struct output output;
    if (!output_open(&output, settings->output, error))
        return false;
    // An input that is replaced exists nowhere else.
    output.durable = job->list.names_output;
    bool ok = settings->options.encoding == ENCODING_TEXT || !output_is_terminal(&output) ||
              fail(error, ERROR_USAGE,
                   "cannot write a binary profile to a terminal: use -o FILE or --text");
    ok = ok && merger_write(job->merger, &output, error) && output_commit(&output, error);
    output_close(&output);
    return ok;
}

static int merge(struct merge_settings *settings, const struct invocation *invocation,
                 struct job *job) {
    struct error error;
    if (!prepare(settings, invocation, job, &error))
        return say_failure(&error);
    if (settings->dumps_inputs)
        return dump_inputs(&job->list);
    input_vec *inputs = &job->list.inputs;
    merger_expect(job->merger, inputs->items, inputs->count);
    stopwatch_lap(&job->stopwatch, PHASE_LIST);

    if (!merger_add(job->merger, inputs->items, inputs->count, &error))
        return say_failure(&error);
    if (!judge_inputs(inputs->items, inputs->count, settings->failure_mode))
        return EXIT_FAILURE;
    stopwatch_lap(&job->stopwatch, PHASE_READ);

    if (!merger_finish(job->merger, &error) ||
        !sample_supplement(&settings->sample, job->merger, &error))
        return say_failure(&error);
    say_findings(job->merger);
    say_general_remarks(merger_remarks(job->merger));
    stopwatch_lap(&job->stopwatch, PHASE_FINISH);

    if (!write_output(settings, job, &error))
        return say_failure(&error);
    stopwatch_lap(&job->stopwatch, PHASE_WRITE);
    if (settings->prints_stats)
        say_stats(job->merger, &job->stopwatch);
    return EXIT_SUCCESS;
}

static int run(void *argument, const struct invocation *invocation) {
    struct merge_settings *settings = argument;
    // A profile that did not arrive is a failure to report, unlike text that nobody wants to read.
    signal(SIGPIPE, SIG_IGN);
    struct job job = {.stopwatch.lap_start = clock_seconds()};
    int status = merge(settings, invocation, &job);
    merger_destroy(job.merger);
    correlator_destroy(settings->options.instr.correlator);
    sample_settings_free(&settings->sample);
    remapping_free(&job.remapping);
    input_list_free(&job.list);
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
            {"Instrumentation profiles", INSTR_OPTIONS, 0},
            {"Sample profiles", SAMPLE_OPTIONS, offsetof(struct merge_settings, sample)},
            {0},
        },
    .defaults = &(const struct merge_settings){.sample = SAMPLE_SETTINGS_DEFAULTS,
                                               .options = MERGE_DEFAULTS,
                                               .output = "-",
                                               .for_llvm = NO_RELEASE_OPTION},
    .settings_size = sizeof(struct merge_settings),
    .run = run,
};
