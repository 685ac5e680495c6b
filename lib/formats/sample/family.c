#include "formats/sample/family.h"

#include "formats/sample/totals.h"
#include "formats/sample/writers.h"

enum { FIRST_LLVM_WITH_CONTEXT_NAMES = 14 };

struct shared {
    const struct merge_request *request;
    const struct sample_options *options;
    struct name_pool names;
    struct sample_profile profile;
    struct arena spelled_names;
};

struct sample_context {
    struct shared *shared;
    struct sample_reader reader;
    struct sample_sums sums;
    struct strset symbols;
    bool drops_symbols;
};

static void *create(const struct merge_request *request, const void *options, struct pool *pool) {
    static const struct sample_options defaults = SAMPLE_DEFAULTS;
    struct shared *shared = calloc(1, sizeof *shared);
    if (shared) {
        shared->request = request;
        shared->options = options ? options : &defaults;
        name_pool_init(&shared->names);
        shared->profile = (struct sample_profile){&shared->names, .pool = pool};
    }
    return shared;
}

static void destroy(void *argument) {
    struct shared *shared = argument;
    sample_profile_free(&shared->profile);
    name_pool_deinit(&shared->names);
    arena_free(&shared->spelled_names);
    free(shared);
}

static void *context_create(void *argument, bool is_for_old_content) {
    struct shared *shared = argument;
    struct sample_context *context = calloc(1, sizeof *context);
    if (context) {
        context->shared = shared;
        context->reader.names = &shared->names;
        context->reader.options = shared->options->discriminators;
        if (is_for_old_content)
            context->reader.options.last_pass = PASS_LAST;
        context->drops_symbols = shared->options->drops_symbols && !is_for_old_content;
    }
    return context;
}

static void context_destroy(void *argument) {
    struct sample_context *context = argument;
    sample_reader_free(&context->reader);
    sample_sums_free(&context->sums);
    strset_free(&context->symbols);
    free(context);
}

static bool read_input(void *argument, struct profile_file *file, struct input_facts *facts,
                       struct stats *stats, struct error *error) {
    struct sample_reader *reader = &((struct sample_context *)argument)->reader;
    if (!sample_read(reader, file, error))
        return false;
    size_t functions = 0;
    VEC_FOR (piece, &reader->stage.pieces)
        functions += !piece->only_describes;
    stats->records += functions;
    // Without records an input has no kind, and may be in a merge of the other family.
    *facts = (struct input_facts){.format = reader->format,
                                  .version = functions ? sample_version_of(reader->format) : 0,
                                  .traits = {functions ? reader->traits : 0},
                                  .has_records = functions};
    return true;
}

static bool commit(void *argument, uint32_t input, uint64_t weight) {
    struct sample_context *context = argument;
    return sample_reader_commit(&context->reader, input, weight, &context->sums,
                                context->drops_symbols ? NULL : &context->symbols);
}

static bool combine(void *into_argument, void *from_argument) {
    struct sample_context *into = into_argument, *from = from_argument;
    sample_reader_free(&into->reader);
    sample_reader_free(&from->reader);
    bool ok = strset_add_all(&into->symbols, &from->symbols) &&
              sample_sums_combine(&into->sums, &from->sums, into->shared->profile.pool);
    strset_free(&from->symbols);
    sample_sums_free(&from->sums);
    return ok;
}

static bool set_aside(void *context) {
    return sample_sums_seal(&((struct sample_context *)context)->sums);
}

static double count_total(const void *context, double factor) {
    return sample_sums_count_total(&((const struct sample_context *)context)->sums, factor);
}

static void scale(void *context, double factor) {
    sample_sums_scale(&((struct sample_context *)context)->sums, factor);
}

static unsigned traits_of(const struct input *input) {
    return (unsigned)input->facts.traits[0];
}

// Refuses inputs of which one has the trait and the other has not.
static bool check_trait(const struct input *a, const struct input *b, unsigned trait,
                        const char *kind, struct error *error) {
    bool a_has_it = traits_of(a) & trait;
    return !((traits_of(a) ^ traits_of(b)) & trait) ||
           fail(error, ERROR_USAGE, "cannot merge %s profile with non-%s profile: %s with %s", kind,
                kind, (a_has_it ? a : b)->path, (a_has_it ? b : a)->path);
}

static bool merge_traits(const struct input *inputs, size_t count, enum sample_structure structure,
                         unsigned *traits, struct error *error) {
    const struct input *first = NULL, *first_unconverted = NULL;
    for (const struct input *input = inputs; input < inputs + count; input++) {
        if (input->status != INPUT_OK || !input->facts.has_records)
            continue;
        // A conversion has left the old content without contexts, and will the others.
        bool is_converted = input->is_old_output && structure != STRUCTURE_UNCHANGED;
        if (is_converted && traits_of(input) & TRAIT_CONTEXTS)
            return fail(error, ERROR_USAGE,
                        "%s: the output has contexts, and an update converts only what it adds",
                        input->path);
        first = first ? first : input;
        first_unconverted = first_unconverted || is_converted ? first_unconverted : input;
        if (!check_trait(first, input, TRAIT_PROBES, "probe-based", error) ||
            (!is_converted && !check_trait(first_unconverted, input, TRAIT_CONTEXTS, "CS", error)))
            return false;
        *traits |= traits_of(input);
    }
    return true;
}

static void warn_of_missing_spaces(const struct input *inputs, size_t count,
                                   struct diagnostics *diagnostics) {
    for (const struct input *input = inputs; input < inputs + count; input++)
        if (input->status == INPUT_OK && input->facts.has_records &&
            traits_of(input) & TRAIT_MISSING_SPACE)
            diagnostics_add(diagnostics, DIAGNOSTIC_WARNING, "%s: " MISSING_SPACE_WARNING,
                            input->path);
}

static void warn_if_ignored(struct diagnostics *diagnostics, bool is_ignored, const char *option) {
    if (is_ignored)
        diagnostics_add(diagnostics, DIAGNOSTIC_WARNING,
                        "-%s is ignored. Specify -extbinary to enable it", option);
}

static void warn_of_losses(const struct shared *shared, struct diagnostics *diagnostics) {
    const struct sample_options *options = shared->options;
    enum encoding encoding = shared->request->encoding;
    bool is_extensible = encoding == ENCODING_EXTBINARY;
    warn_if_ignored(diagnostics, options->splits && encoding == ENCODING_BINARY, "split-layout");
    if (!is_extensible && shared->profile.symbols.strings.count)
        diagnostics_add(diagnostics, DIAGNOSTIC_WARNING,
                        "Profile Symbol list is not empty but the output format is not ExtBinary "
                        "format. The list will be lost in the output. ");
    warn_if_ignored(diagnostics, options->compresses && !is_extensible, "compress-all-section");
    warn_if_ignored(diagnostics, options->uses_md5 && !is_extensible, "use-md5");
    warn_if_ignored(diagnostics, options->is_partial && !is_extensible, "gen-partial-profile");
    if (shared->profile.traits & TRAIT_VTABLES && encoding != ENCODING_TEXT &&
        !(is_extensible && options->writes_vtables))
        diagnostics_add(
            diagnostics, DIAGNOSTIC_WARNING,
            "vtable counts are left out; --extbinary-write-vtable-type-prof keeps them in "
            "a form that needs LLVM 22");
    unsigned llvm = shared->request->llvm;
    if (llvm && llvm < FIRST_LLVM_WITH_CONTEXT_NAMES && is_extensible &&
        shared->profile.traits & (TRAIT_CONTEXTS | TRAIT_PROBES))
        diagnostics_add(diagnostics, DIAGNOSTIC_WARNING,
                        "LLVM %u cannot read contexts or pseudo probes as they are written now",
                        llvm);
}

static bool changes_functions(const struct sample_finishing *finishing) {
    const struct sample_options *options = finishing->options;
    return finishing->remapping || name_patterns_given(&finishing->patterns) ||
           options->cold.merges || options->cold.trims || options->structure != STRUCTURE_UNCHANGED;
}

// Whatever renames, reshapes or drops functions is done to the others before the old content joins
// them, and is then taken out of `finishing`.
static bool join_old_content(struct sample_profile *profile, struct sample_context *old,
                             struct sample_finishing *finishing, struct sample_options *lossless,
                             struct diagnostics *diagnostics, struct error *error) {
    if (changes_functions(finishing)) {
        struct sample_finishing first = *finishing;
        first.can_hash = false;
        if (!sample_profile_finish(profile, &first, diagnostics, error))
            return false;
        *lossless = (struct sample_options)SAMPLE_DEFAULTS;
        lossless->uses_md5 = finishing->options->uses_md5;
        *finishing = (struct sample_finishing){lossless, .can_hash = finishing->can_hash};
    }
    bool ok = strset_add_all(&profile->symbols, &old->symbols) &&
              sample_sums_combine(&old->sums, &profile->sums, profile->pool) &&
              sample_sums_seal(&old->sums);
    sample_sums_free(&profile->sums);
    profile->sums = old->sums;
    old->sums = (struct sample_sums){0};
    return ok || fail_memory(error);
}

static bool finish(void *argument, void *context_argument, void *old, const struct input *inputs,
                   size_t count, struct diagnostics *diagnostics, struct error *error) {
    struct shared *shared = argument;
    struct sample_context *context = context_argument;
    struct sample_profile *profile = &shared->profile;
    sample_reader_free(&context->reader);
    profile->sums = context->sums;
    profile->symbols = context->symbols;
    context->sums = (struct sample_sums){0};
    context->symbols = (struct strset){0};

    struct sample_options lossless;
    struct sample_finishing finishing = {shared->options, shared->request->remapping,
                                         shared->request->patterns,
                                         shared->request->encoding == ENCODING_EXTBINARY};
    if (old && shared->options->size_limit)
        return fail(error, ERROR_USAGE,
                    "%s: --output-size-limit would drop old content: update the whole profile, "
                    "and cut a copy of it",
                    inputs->path);
    if (!sample_sums_seal(&profile->sums))
        return fail_memory(error);
    if (!merge_traits(inputs, count, shared->options->structure, &profile->traits, error) ||
        (old && !join_old_content(profile, old, &finishing, &lossless, diagnostics, error)) ||
        !sample_profile_finish(profile, &finishing, diagnostics, error))
        return false;
    if (!strset_add_all(&profile->symbols, &shared->options->symbols))
        return fail_memory(error);
    warn_of_missing_spaces(inputs, count, diagnostics);
    warn_of_losses(shared, diagnostics);
    return true;
}

static const struct {
    const struct format *format;
    sample_writer *write;
} ENCODINGS[] = {[ENCODING_EXTBINARY] = {&FORMAT_SAMPLE_EXTBINARY, sample_write_extbinary},
                 [ENCODING_BINARY] = {&FORMAT_SAMPLE_BINARY, sample_write_binary},
                 [ENCODING_TEXT] = {&FORMAT_SAMPLE_TEXT, sample_write_text}};

static bool write_result(void *argument, format_detector *detect, struct output *output,
                         struct error *error) {
    const struct shared *shared = argument;
    struct sample_options options = *shared->options;
    options.writes_empty_contexts = shared->request->llvm >= FIRST_LLVM_WITH_CONTEXT_NAMES;
    options.detect = detect;
    return sample_write(ENCODINGS[shared->request->encoding].write, &shared->profile, &options,
                        output, error);
}

const struct sample_profile *sample_family_result(const void *shared) {
    return &((const struct shared *)shared)->profile;
}

static struct headline headline(const void *argument) {
    const struct shared *shared = argument;
    struct headline figures = sample_profile_headline(&shared->profile);
    figures.format = ENCODINGS[shared->request->encoding].format;
    figures.version = sample_version_of(figures.format);
    return figures;
}

static bool total_functions(void *argument, struct function_totals *totals, struct error *error) {
    struct shared *shared = argument;
    return sample_profile_totals(&shared->profile, &shared->spelled_names, totals) ||
           fail_memory(error);
}

const struct family sample_family = {
    .name = "sample",
    .description = "a sample profile",
    .formats = SAMPLE_FORMATS,
    .refuse = sample_refuse,
    .create = create,
    .context_create = context_create,
    .context_destroy = context_destroy,
    .destroy = destroy,
    .read = read_input,
    .commit = commit,
    .combine = combine,
    .set_aside = set_aside,
    .count_total = count_total,
    .scale = scale,
    .finish = finish,
    .write = write_result,
    .headline = headline,
    .totals = total_functions,
};
