// `merge` and `check` for instrumentation profiles.
#include "instr/commands.h"
#include "instr/settings.h"
#include "options/idle.h"

#define S struct instr_settings
const struct option CORRELATION_OPTIONS[] = {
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

#define NO_MEMPROF "MemProf profiles cannot be read or written"
const struct option INSTR_MERGE_OPTIONS[] = {
    {"sparse", NULL, "Leave out functions that never ran", FLAG_IN(S, options.is_sparse)},
    {"write-prev-version", NULL, "Write indexed version 11 at most",
     FLAG_IN(S, options.wants_previous_version)},
    {"keep-vtable-symbols", NULL, "Keep the names of vtables",
     FLAG_IN(S, options.keeps_vtable_names)},
    {"allow-mixed-kinds", NULL, "Add up profiles whose counters mean different things",
     FLAG_IN(S, options.allows_mixed_kinds)},
    {"temporal-profile-trace-reservoir-size", "N",
     "Keep a sample of at most N temporal traces (default: 100)",
     NUMBER_IN(S, options.traces.reservoir_size)},
    {"temporal-profile-max-trace-length", "N",
     "Cut temporal traces to N functions (default: 10000)",
     NUMBER_IN(S, options.traces.max_length)},
    {"max-debug-info-correlation-warnings", "N",
     "Print at most N warnings about a file's debug info (default: 5; 0: all)",
     NUMBER_IN(S, options.max_correlation_warnings)},
    {"memprof-version", NULL, NO_MEMPROF, REFUSED},
    {"memprof-full-schema", NULL, NO_MEMPROF, REFUSED},
    {"memprof-random-hotness", NULL, NO_MEMPROF, REFUSED},
    {"memprof-random-hotness-seed", NULL, NO_MEMPROF, REFUSED},
    {0},
};
#undef S

static bool add_all(struct correlator *correlator, const word_vec *paths,
                    bool (*add)(struct correlator *, const char *, enum correlation,
                                struct error *),
                    enum correlation correlation, struct error *error) {
    VEC_FOR (path, paths)
        if (**path && !add(correlator, *path, correlation, error))
            return false;
    return true;
}

bool instr_configure(void *argument, const void **options, struct error *error) {
    struct instr_settings *settings = argument;
    *options = &settings->options;
    if (settings->debug_directories.count && !settings->correlate)
        return fail(error, ERROR_USAGE,
                    "Expected --correlate when --debug-file-directory is provided");
    if (settings->correlate && !settings->debug_directories.count)
        return fail(error, ERROR_USAGE,
                    "Expected --debug-file-directory when --correlate is provided");
    if (!settings->binaries.count && !settings->debug_files.count && !settings->correlate)
        return true;
    struct correlator *correlator = settings->options.correlator = correlator_create();
    if (!correlator)
        return fail_memory(error);
    return add_all(correlator, &settings->binaries, correlator_add_object, CORRELATE_BINARY,
                   error) &&
           add_all(correlator, &settings->debug_files, correlator_add_object, CORRELATE_DEBUG_INFO,
                   error) &&
           add_all(correlator, &settings->debug_directories, correlator_add_directory,
                   settings->correlate, error);
}

void instr_warn_after_merge(const struct invocation *invocation,
                            const struct merge_request *request, const void *result) {
    (void)result;
    options_idle_without(invocation, "max-debug-info-correlation-warnings",
                         "debug-info binary-file correlate");
    if (request->encoding == ENCODING_TEXT)
        options_idle(invocation, "write-prev-version", "with --text");
}
