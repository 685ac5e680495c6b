#include "input_reading.h"

#include "inputs/shares.h"
#include "io/lines.h"

#define S struct input_settings
const struct option INPUT_OPTIONS[] = {
    {"input-files", "FILE",
     "Read inputs from FILE (- for standard input), one [WEIGHT,]PATH a line", LIST_IN(S, lists),
     .letter = 'f'},
    {"weighted-input", "WEIGHT,PATH", "Count a file or directory WEIGHT times",
     LIST_IN(S, weighted)},
    {"manifest", "FILE", "Read inputs with weights or shares from a YAML file",
     LIST_IN(S, manifests)},
    {"report", "FILE",
     "Say what became of each input, as JSON, or as YAML if FILE ends in .yaml or .yml",
     TEXT_IN(S, report)},
    {"num-threads", "N", "Use N threads (default: all processors, or fewer for little work)",
     NUMBER_IN(S, threads), .letter = 'j'},
    {"instr", NULL, "Take only instrumentation profiles (default: go by content)",
     SELECT_IN(S, family, FAMILY_INSTR)},
    {"sample", NULL, "Take only sample profiles", SELECT_IN(S, family, FAMILY_SAMPLE)},
    {"binary-file", "FILE", "Correlate with this unstripped binary; may be repeated",
     LIST_IN(S, binaries)},
    {"debug-info", "FILE", "Correlate with this file's debug info; may be repeated",
     LIST_IN(S, debug_files)},
    {"debug-file-directory", "DIRECTORY",
     "Look binaries up by build id in DIRECTORY/.build-id; may be repeated",
     LIST_IN(S, debug_directories)},
    {"correlate", "none|binary|debug-info", "What to use of the binaries that are looked up",
     CHOICE_IN(S, correlate)},
    {"debuginfod", NULL, "binaries are not fetched; put them in a --debug-file-directory", REFUSED},
    {"profiled-binary", NULL, "it is for MemProf profiles, which cannot be read", REFUSED},
    {0},
};
#undef S

static bool add_list(struct input_list *list, const char *path, struct error *error) {
    struct buffer contents = {0};
    struct lines lines;
    bool ok = !*path || (lines_load(path, &contents, &lines, error) &&
                         input_list_add_lines(list, &lines, error));
    buffer_free(&contents);
    return ok;
}

bool input_reading_gather(struct input_reading *reading, const struct invocation *invocation,
                          struct error *error) {
    const struct input_settings *settings = reading->settings;
    struct input_list *list = &reading->list;
    VEC_FOR (path, &invocation->operands)
        if (!input_list_add(list, str_from(*path), 1, error))
            return false;
    VEC_FOR (text, &settings->weighted)
        if (!input_list_add_weighted(list, str_from(*text), error))
            return false;
    bool takes_standard_input = false;
    VEC_FOR (path, &settings->lists) {
        takes_standard_input |= strcmp(*path, "-") == 0;
        if (!add_list(list, *path, error))
            return false;
    }
    VEC_FOR (path, &settings->manifests) {
        takes_standard_input |= strcmp(*path, "-") == 0;
        if (!input_list_add_manifest(list, *path, error))
            return false;
    }
    VEC_FOR (input, &list->inputs)
        if (takes_standard_input && strcmp(input->path, "-") == 0)
            return fail(error, ERROR_USAGE, "standard input cannot be both the list and an input");
    return true;
}

static bool add_all(struct correlator *correlator, const word_vec *paths,
                    bool (*add)(struct correlator *, const char *, enum correlation,
                                struct error *),
                    enum correlation correlation, struct error *error) {
    VEC_FOR (path, paths)
        if (**path && !add(correlator, *path, correlation, error))
            return false;
    return true;
}

static bool load_binaries(struct input_reading *reading, struct error *error) {
    const struct input_settings *settings = reading->settings;
    if (settings->debug_directories.count && !settings->correlate)
        return fail(error, ERROR_USAGE,
                    "Expected --correlate when --debug-file-directory is provided");
    if (settings->correlate && !settings->debug_directories.count)
        return fail(error, ERROR_USAGE,
                    "Expected --debug-file-directory when --correlate is provided");
    if (!settings->binaries.count && !settings->debug_files.count && !settings->correlate)
        return true;
    struct correlator *correlator = reading->correlator = correlator_create();
    if (!correlator)
        return fail_memory(error);
    return add_all(correlator, &settings->binaries, correlator_add_object, CORRELATE_BINARY,
                   error) &&
           add_all(correlator, &settings->debug_files, correlator_add_object, CORRELATE_DEBUG_INFO,
                   error) &&
           add_all(correlator, &settings->debug_directories, correlator_add_directory,
                   settings->correlate, error);
}

bool input_reading_start(struct input_reading *reading, struct merge_options options,
                         struct error *error) {
    if (!load_binaries(reading, error))
        return false;
    options.threads = (unsigned)MIN(reading->settings->threads, POOL_MAX_THREADS);
    options.family = reading->settings->family;
    options.instr.correlator = reading->correlator;
    options.on_input = progress_advance;
    options.on_input_argument = &reading->progress;
    reading->merger = merger_create(&options);
    return reading->merger || fail_memory(error);
}

bool input_reading_expand(struct input_reading *reading, struct expansion *expansion,
                          struct error *error) {
    const word_vec *manifests = &reading->settings->manifests;
    word_vec own_files = {0};
    bool ok = (vec_push(&own_files, reading->settings->report) &&
               vec_append(&own_files, manifests->items, manifests->count)) ||
              fail_memory(error);
    expansion->pool = merger_pool(reading->merger);
    expansion->own_files = own_files.items;
    expansion->own_file_count = own_files.count;
    ok = ok && input_list_expand(&reading->list, expansion, error);
    vec_free(&own_files);
    return ok;
}

bool input_reading_read(struct input_reading *reading, struct error *error) {
    const input_vec *inputs = &reading->list.inputs;
    merger_expect(reading->merger, inputs->items, inputs->count);
    progress_start(&reading->progress, inputs->items, inputs->count);
    bool ok = shares_add(reading->merger, &reading->list, error);
    progress_stop(&reading->progress);
    return ok;
}

void input_reading_free(struct input_reading *reading) {
    merger_destroy(reading->merger);
    correlator_destroy(reading->correlator);
    input_list_free(&reading->list);
}

struct input_tally tally_inputs(const struct input *inputs, size_t count) {
    struct input_tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        tally.good += inputs[i].status == INPUT_OK;
        tally.empty += inputs[i].status == INPUT_EMPTY;
        tally.bad += inputs[i].status == INPUT_BAD;
        tally.skipped += inputs[i].status == INPUT_SKIPPED;
        tally.deferred += inputs[i].status == INPUT_DEFERRED;
        tally.flawed += input_is_flawed(&inputs[i]);
        tally.directories += inputs[i].is_directory;
    }
    return tally;
}
