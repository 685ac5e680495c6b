#include "api/settings.h"

#include <inttypes.h>

enum {
    // What the struct had in the first release. It must never have padding, which need not be zero.
    FIRST_SIZE = offsetof(struct profmerge_options, debug_info_files) + sizeof(char **),
    LARGEST_SIZE = 4096,
    EITHER_FAMILY = PROFMERGE_ONLY_INSTRUMENTED | PROFMERGE_ONLY_SAMPLED,
    KNOWN_FLAGS = PROFMERGE_SPARSE | PROFMERGE_KEEP_VTABLE_NAMES | PROFMERGE_ALLOW_MIXED_KINDS |
                  EITHER_FAMILY | PROFMERGE_SKIP_WILD_FUNCTIONS,
};

static const enum encoding ENCODINGS[] = {[PROFMERGE_ENCODING_DEFAULT] = ENCODING_EXTBINARY,
                                          [PROFMERGE_ENCODING_TEXT] = ENCODING_TEXT,
                                          [PROFMERGE_ENCODING_BINARY] = ENCODING_BINARY};

// Fields that the caller does not know stay zero, and those that we do not know must be zero.
static bool copy_options(const struct profmerge_options *given, struct profmerge_options *copy,
                         struct error *error) {
    if (given->size < FIRST_SIZE || given->size > LARGEST_SIZE)
        return fail(error, ERROR_USAGE, "options.size must be sizeof(struct profmerge_options)");
    for (size_t i = sizeof *copy; i < given->size; i++)
        if (((const char *)given)[i])
            return fail(error, ERROR_USAGE, "an option is set that libprofmerge %s does not have",
                        profmerge_version());
    memcpy(copy, given, MIN(given->size, sizeof *copy));
    return true;
}

static bool check_options(const struct profmerge_options *options, struct error *error) {
    if (options->flags & ~(uint32_t)KNOWN_FLAGS)
        return fail(error, ERROR_USAGE, "options.flags has the unknown bits %#" PRIx32,
                    options->flags & ~(uint32_t)KNOWN_FLAGS);
    if ((options->flags & EITHER_FAMILY) == EITHER_FAMILY)
        return fail(error, ERROR_USAGE,
                    "PROFMERGE_ONLY_INSTRUMENTED and PROFMERGE_ONLY_SAMPLED exclude each other");
    if (options->encoding >= COUNT_OF(ENCODINGS))
        return fail(error, ERROR_USAGE, "options.encoding has the unknown value %" PRIu32,
                    options->encoding);
    if (options->llvm_release && options->llvm_release < OLDEST_LLVM)
        return fail(error, ERROR_USAGE, "options.llvm_release must be 0, or %d or later",
                    OLDEST_LLVM);
    return true;
}

static bool keep_patterns(struct settings *settings, const struct profmerge_options *given,
                          struct error *error) {
    struct name_patterns *kept = &settings->options.request.patterns;
    if ((given->include &&
         !(kept->include = arena_copy(&settings->patterns, str_from(given->include)))) ||
        (given->exclude &&
         !(kept->exclude = arena_copy(&settings->patterns, str_from(given->exclude)))))
        return fail_memory(error);
    return merge_request_check(&settings->options.request, error);
}

static bool add_binaries(struct correlator **correlator, const char *const *paths,
                         enum correlation correlation, struct error *error) {
    for (; paths && *paths; paths++) {
        if (!*correlator && !(*correlator = correlator_create()))
            return fail_memory(error);
        if (!correlator_add_object(*correlator, *paths, correlation, error))
            return false;
    }
    return true;
}

static void translate(const struct profmerge_options *given, struct settings *settings) {
    struct merge_options *options = &settings->options;
    options->threads = given->threads;
    options->request.llvm = given->llvm_release;
    options->request.encoding = ENCODINGS[given->encoding];
    options->only = given->flags & PROFMERGE_ONLY_INSTRUMENTED ? FAMILIES[FAMILY_INSTR]
                    : given->flags & PROFMERGE_ONLY_SAMPLED    ? FAMILIES[FAMILY_SAMPLE]
                                                               : NULL;
    options->takes_flawed_inputs = given->flags & PROFMERGE_SKIP_WILD_FUNCTIONS;
    struct instr_options *instr = &settings->instr;
    instr->is_sparse = given->flags & PROFMERGE_SPARSE;
    instr->keeps_vtable_names = given->flags & PROFMERGE_KEEP_VTABLE_NAMES;
    instr->allows_mixed_kinds = given->flags & PROFMERGE_ALLOW_MIXED_KINDS;
    if (given->max_traces)
        instr->traces.reservoir_size = given->max_traces;
    if (given->max_trace_length)
        instr->traces.max_length = given->max_trace_length;
}

bool settings_init(struct settings *settings, const struct profmerge_options *given,
                   struct error *error) {
    *settings = (struct settings){.options.of_family[FAMILY_INSTR] = &settings->instr,
                                  .instr = INSTR_DEFAULTS};
    struct profmerge_options options = {0};
    if ((given && !copy_options(given, &options, error)) || !check_options(&options, error))
        return false;
    translate(&options, settings);
    if (options.remapping_file) {
        settings->options.request.remapping = &settings->remapping;
        if (!remapping_load(&settings->remapping, options.remapping_file, error))
            return false;
    }
    struct correlator **correlator = &settings->instr.correlator;
    return keep_patterns(settings, &options, error) &&
           add_binaries(correlator, options.binary_files, CORRELATE_BINARY, error) &&
           add_binaries(correlator, options.debug_info_files, CORRELATE_DEBUG_INFO, error);
}

void settings_deinit(struct settings *settings) {
    correlator_destroy(settings->instr.correlator);
    remapping_free(&settings->remapping);
    arena_free(&settings->patterns);
}
