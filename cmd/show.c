// profmerge show: its options, and the choice of what shows a file.
#include "family/showing.h"

#include "base/escape.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/instr/error_texts.h"
#include "io/paths.h"
#include "profile/histogram.h"
#include "ui/messages.h"
#include "ui/print.h"

#define S struct show_settings
static const struct option COMMON_OPTIONS[] = {
    {"output", "FILE", "Write to FILE (default: standard output)", TEXT_IN(S, output),
     .letter = 'o'},
    {"show-format", "text|json|yaml", "The form of the output", CHOICE_IN(S, format)},
    {"json", NULL, "The same as --show-format=json", SELECT_IN(S, format, SHOW_JSON)},
    {"instr", NULL, "Expect an instrumentation profile (default: go by content)",
     SELECT_IN(S, family, FAMILY_INSTR)},
    {"sample", NULL, "Expect a sample profile", SELECT_IN(S, family, FAMILY_SAMPLE)},
    {"all-functions", NULL, "Show every function", FLAG_IN(S, all_functions)},
    {"function", "TEXT",
     "Show the functions whose names hold TEXT (for samples: whose name is TEXT)",
     TEXT_IN(S, function)},
    {"chart", NULL, "Draw the hottest functions as bars, on one screen", FLAG_IN(S, chart)},
    {"topn", "N", "List the N functions with the largest counts", NUMBER_IN(S, top_count)},
    {"hot-func-list", NULL, "List the hot functions", FLAG_IN(S, hot_functions)},
    {"detailed-summary", NULL, "Show how few counters hold each share of the total",
     FLAG_IN(S, detailed_summary)},
    {"detailed-summary-cutoffs", "N,...", "The shares for that summary, in millionths",
     LIST_IN(S, cutoff_lists)},
    {"show-prof-sym-list", NULL, "List the symbols of a sample profile, or of --debug-info",
     FLAG_IN(S, symbol_list)},
    {"show-sec-info-only", NULL, "Show only the sections of an extensible binary sample profile",
     FLAG_IN(S, section_info)},
    {"memory", NULL, "MemProf profiles cannot be read", REFUSED},
    {"profiled-binary", NULL, "it is for MemProf profiles, which cannot be read", REFUSED},
    {0},
};

const struct option INSTR_SHOW_OPTIONS[] = {
    {"counts", NULL, "Show the counters of the functions shown", FLAG_IN(S, counts)},
    {"ic-targets", NULL, "Show their indirect call targets", FLAG_IN(S, call_targets)},
    {"memop-sizes", NULL, "Show the sizes of their memory operations", FLAG_IN(S, memop_sizes)},
    {"show-vtables", NULL, "Show their vtables", FLAG_IN(S, vtables)},
    {"text", NULL, "Show them in the text profile format", FLAG_IN(S, as_text_profile)},
    {"showcs", NULL, "Show context-sensitive records in place of the others",
     FLAG_IN(S, context_sensitive)},
    {"covered", NULL, "List only the names of the functions that ran", FLAG_IN(S, only_covered)},
    {"value-cutoff", "N", "Pass over functions whose largest count is below N",
     NUMBER_IN(S, value_cutoff)},
    {"list-below-cutoff", NULL, "List just those functions", FLAG_IN(S, only_below_cutoff)},
    {"binary-ids", NULL, "Show the build ids of the profiled binaries", FLAG_IN(S, build_ids)},
    {"profile-version", NULL, "Show the format version", FLAG_IN(S, version)},
    {"temporal-profile-traces", NULL, "Show the temporal traces", FLAG_IN(S, traces)},
    {"debug-info", "FILE", "Show the functions that FILE's debug info describes",
     TEXT_IN(S, debug_info)},
    {"max-debug-info-correlation-warnings", "N",
     "Print at most N warnings about that debug info (default: 5; 0: all)",
     NUMBER_IN(S, max_correlation_warnings)},
    {0},
};
#undef S

typedef VEC(uint32_t) cutoff_vec;

static int compare_cutoffs(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool parse_cutoffs(const word_vec *lists, cutoff_vec *cutoffs, struct error *error) {
    VEC_FOR (list, lists) {
        for (struct str rest = str_from(*list); rest.size;) {
            uint64_t cutoff;
            if (!parse_any_base(text_trim(text_split(&rest, ',')), &cutoff) ||
                cutoff > CUTOFF_SCALE)
                return fail(error, ERROR_USAGE,
                            "for the --detailed-summary-cutoffs option: '%s' is not a list of "
                            "numbers from 0 to %d",
                            *list, CUTOFF_SCALE);
            if (!vec_push(cutoffs, (uint32_t)cutoff))
                return fail_memory(error);
        }
    }
    vec_sort(cutoffs, compare_cutoffs);
    return cutoffs->count || vec_append(cutoffs, DEFAULT_CUTOFFS, DEFAULT_CUTOFF_COUNT) ||
           fail_memory(error);
}

// The document is opened with the first profile that needs it.
struct listing {
    struct document document;
    struct buffer text;
    bool has_several;
};

// One sample profile alone keeps the form that llvm-profdata gives it: a bare list of functions,
// which in JSON the rest follows as text. YAML, which it lacks, is free to hold the rest.
static bool is_bare_list(const struct show_settings *settings, const struct listing *listing) {
    bool has_more = settings->section_info || settings->symbol_list || settings->detailed_summary ||
                    settings->hot_functions || settings->top_count;
    return !listing->has_several && (settings->format == SHOW_JSON || !has_more);
}

static bool show_source(struct showing *showing, struct listing *listing, struct error *error) {
    const struct show_settings *settings = showing->settings;
    enum format format;
    if (!source_format(showing->source, &format, error))
        return false;
    bool is_sample = family_is_sample(settings->family, format);
    *(is_sample ? &showing->seen->samples : &showing->seen->instr) = true;
    if (settings->chart)
        return show_chart(showing, is_sample, error);
    if (format == FORMAT_EMPTY && !is_sample)
        return fail(error, ERROR_DAMAGED, EMPTY_FILE);
    if (settings->format != SHOW_TEXT && !showing->document &&
        !(is_sample && is_bare_list(settings, listing))) {
        showing->document = &listing->document;
        document_open(showing->document, settings->format, &listing->text);
        document_map(showing->document, NULL);
        document_list(showing->document, "profiles");
    }
    return (is_sample           ? show_sample
            : showing->document ? show_instr_document
                                : show_instr)(showing, error);
}

static int show_file(struct showing *showing, struct listing *listing) {
    struct error error;
    if (listing->has_several && showing->settings->format == SHOW_TEXT) {
        // As head(1) does, but as a comment, so that --text still gives profiles.
        buffer_put_text(&listing->text, "# ==> ");
        buffer_put_escaped(&listing->text, str_from(showing->path));
        buffer_put_text(&listing->text, " <==\n");
        if (!output_flush(showing->output, &listing->text, &error))
            return say_failure(&error);
    }
    bool is_open = source_open(showing->source, showing->path, &error);
    bool ok = is_open && show_source(showing, listing, &error);
    source_close(showing->source);
    if (ok)
        return EXIT_SUCCESS;
    return is_open && error.kind == ERROR_FILE ? say_failure(&error)
                                               : say_input_failure(showing->path, &error);
}

static int show_files(const struct show_settings *settings, const struct invocation *invocation,
                      struct output *output) {
    const word_vec *paths = &invocation->operands;
    struct profiles_seen seen = {0};
    struct error error;
    cutoff_vec cutoffs = {0};
    struct source source = {0};
    struct listing listing = {.has_several = paths->count > 1};
    struct showing showing = {settings, .source = &source,
                              .pool = pool_create(pool_available_threads()), .output = output,
                              .seen = &seen};
    int status = parse_cutoffs(&settings->cutoff_lists, &cutoffs, &error) ? EXIT_SUCCESS
                                                                          : say_failure(&error);
    showing.cutoffs = cutoffs.items;
    showing.cutoff_count = cutoffs.count;
    for (size_t i = 0; status == EXIT_SUCCESS && i < paths->count; i++) {
        showing.path = paths->items[i];
        status = show_file(&showing, &listing);
    }
    if (showing.document)
        document_close(showing.document);
    if (status == EXIT_SUCCESS && !output_flush(output, &listing.text, &error))
        status = say_failure(&error);
    if (status == EXIT_SUCCESS)
        show_warn_of_idle_options(settings, invocation, &seen);
    buffer_free(&listing.text);
    source_free(&source);
    pool_destroy(showing.pool);
    vec_free(&cutoffs);
    return status;
}

static int run(void *argument, const struct invocation *invocation) {
    struct show_settings *settings = argument;
    if (!invocation->operands.count && !*settings->debug_info) {
        say_error("the positional argument '<profdata-file>' is required unless '--debug-info' is "
                  "provided");
        return EXIT_FAILURE;
    }
    struct error error;
    if (!output_spares_inputs(settings->output, &invocation->operands, &error) ||
        (*settings->debug_info && paths_collide(settings->debug_info, settings->output))) {
        say_plain("%s show: Input file name cannot be the same as the output file name!",
                  invocation->program);
        return EXIT_FAILURE;
    }
    if (settings->format != SHOW_TEXT && (settings->chart || settings->as_text_profile)) {
        say_error("--chart and --text cannot be combined with JSON or YAML");
        return EXIT_FAILURE;
    }
    if (*settings->debug_info) {
        show_warn_of_debug_info_options(settings, invocation);
    } else if (settings->all_functions && *settings->function) {
        say_warning("-function argument ignored: showing all functions");
        options_heed(invocation, "function");
    }
    // Only the text lists no function unless asked to.
    settings->all_functions |=
        !*settings->function && (settings->chart || settings->format != SHOW_TEXT);

    struct output output;
    if (!output_open(&output, settings->output, &error))
        return say_failure(&error);
    int status = !*settings->debug_info ? show_files(settings, invocation, &output)
                 : show_debug_info(settings, &output, &error) ? EXIT_SUCCESS
                                                              : say_failure(&error);
    if (status == EXIT_SUCCESS && !output_commit(&output, &error))
        status = say_failure(&error);
    output_close(&output);
    return status;
}

const struct command show_command = {
    .name = "show",
    .operands = "FILE...",
    .summary = "Show what a profile holds",
    .groups =
        (const struct option_group[]){
            {"Options", COMMON_OPTIONS, 0},
            {"Instrumentation profiles", INSTR_SHOW_OPTIONS, 0},
            {"Sample profiles", SAMPLE_SHOW_OPTIONS, offsetof(struct show_settings, sample)},
            {0},
        },
    .defaults = &(const struct show_settings){.output = "-",
                                              .function = "",
                                              .debug_info = "",
                                              .max_correlation_warnings = 5,
                                              .sample = SAMPLE_SHOW_DEFAULTS},
    .settings_size = sizeof(struct show_settings),
    .run = run,
};
