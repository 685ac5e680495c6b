#include "input_options.h"

#define S struct input_settings
const struct option INPUT_OPTIONS[] = {
    {"input-files", "FILE",
     "Read inputs from FILE (- for standard input), one [WEIGHT,]PATH a line", LIST_IN(S, lists),
     .letter = 'f'},
    {"weighted-input", "WEIGHT,PATH", "Count a file or directory WEIGHT times",
     LIST_IN(S, weighted)},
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

bool inputs_gather(const struct input_settings *settings, const struct invocation *invocation,
                   struct input_list *list, struct error *error) {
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

bool inputs_configure(const struct input_settings *settings, struct merge_options *options,
                      struct error *error) {
    options->threads = (unsigned)MIN(settings->threads, POOL_MAX_THREADS);
    options->family = settings->family;
    if (settings->debug_directories.count && !settings->correlate)
        return fail(error, ERROR_USAGE,
                    "Expected --correlate when --debug-file-directory is provided");
    if (settings->correlate && !settings->debug_directories.count)
        return fail(error, ERROR_USAGE,
                    "Expected --debug-file-directory when --correlate is provided");
    if (!settings->binaries.count && !settings->debug_files.count && !settings->correlate)
        return true;
    struct correlator *correlator = options->instr.correlator = correlator_create();
    if (!correlator)
        return fail_memory(error);
    return add_all(correlator, &settings->binaries, correlator_add_binary, CORRELATE_BINARY,
                   error) &&
           add_all(correlator, &settings->debug_files, correlator_add_binary, CORRELATE_DEBUG_INFO,
                   error) &&
           add_all(correlator, &settings->debug_directories, correlator_add_directory,
                   settings->correlate, error);
}
