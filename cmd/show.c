// profmerge show: its options, and the choice of what shows a file.
#include "base/escape.h"
#include "base/numbers.h"
#include "base/text.h"
#include "families.h"
#include "io/targets.h"
#include "options/command.h"
#include "options/idle.h"
#include "profile/histogram.h"
#include "ui/messages.h"
#include "ui/print.h"

#define S struct show_settings
static const struct option COMMON_OPTIONS[] = {
    {"output", "FILE", "Write to FILE (default: standard output)", TEXT_IN(S, output),
     .letter = 'o'},
    {"show-format", "text|json|yaml", "The form of the output", CHOICE_IN(S, format)},
    {"json", NULL, "The same as --show-format=json", SELECT_IN(S, format, SHOW_JSON)},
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
    bool seen[FAMILY_COUNT];
};

static bool show_chart(const struct showing *showing, const struct family_commands *family,
                       struct error *error) {
    struct chart chart = {0};
    bool ok = (!showing->file->source.size || family->chart(showing, &chart, error)) &&
              chart_draw(&chart, showing->settings->top_count, showing->output, error);
    chart_free(&chart);
    return ok;
}

static bool show_profile(struct showing *showing, struct listing *listing, struct error *error) {
    const struct show_settings *settings = showing->settings;
    enum family_row row = family_for(showing->invocation->only, showing->file->format);
    const struct family_commands *family = family_commands(row);
    listing->seen[row] = true;
    if (settings->chart)
        return show_chart(showing, family, error);
    if (settings->format != SHOW_TEXT && !showing->document &&
        !(family->has_own_document && family->has_own_document(showing))) {
        showing->document = &listing->document;
        document_open(showing->document, settings->format, &listing->text);
        document_map(showing->document, NULL);
        document_list(showing->document, "profiles");
    }
    return family->show(showing, error);
}

static int show_file(struct showing *showing, struct listing *listing) {
    struct error error;
    if (showing->invocation->operands.count > 1 && showing->settings->format == SHOW_TEXT) {
        // As head(1) does, but as a comment, so that --text still gives profiles.
        buffer_put_text(&listing->text, "# ==> ");
        buffer_put_escaped(&listing->text, str_from(showing->path));
        buffer_put_text(&listing->text, " <==\n");
        if (!output_flush(showing->output, &listing->text, &error))
            return say_failure(&error);
    }
    bool is_open = profile_file_open(showing->file, showing->path, 0, &error);
    bool ok = is_open && show_profile(showing, listing, &error);
    source_close(&showing->file->source);
    if (ok)
        return EXIT_SUCCESS;
    return is_open && error.kind == ERROR_FILE ? say_failure(&error)
                                               : say_input_failure(showing->path, &error);
}

static void warn_of_idle_options(const struct showing *showing, const bool seen[FAMILY_COUNT]) {
    const struct invocation *invocation = showing->invocation;
    families_warn_of_unseen(invocation, seen);
    options_idle_with(invocation, SUMMARIES " hot-func-list show-prof-sym-list", "chart");
    size_t families = 0;
    for (enum family_row row = 0; row < FAMILY_COUNT; row++)
        families += seen[row];
    for (enum family_row row = 0; row < FAMILY_COUNT; row++)
        if (seen[row] && family_commands(row)->warn_after_show)
            family_commands(row)->warn_after_show(showing, families > 1);
    options_idle_without(invocation, "detailed-summary-cutoffs", "detailed-summary");
}

static int show_files(const struct show_settings *settings, const struct invocation *invocation,
                      struct output *output) {
    const word_vec *paths = &invocation->operands;
    struct error error;
    cutoff_vec cutoffs = {0};
    struct profile_file file = {0};
    struct listing listing = {0};
    struct showing showing = {settings, invocation, .file = &file,
                              .pool = pool_create(pool_available_threads()), .output = output};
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
        warn_of_idle_options(&showing, listing.seen);
    buffer_free(&listing.text);
    source_free(&file.source);
    pool_destroy(showing.pool);
    vec_free(&cutoffs);
    return status;
}

// The family that has a file to show in place of profiles, or NULL.
static const struct family_commands *find_stand_in(const struct invocation *invocation,
                                                   const char **path) {
    for (enum family_row row = 0; row < FAMILY_COUNT; row++) {
        const struct family_commands *family = family_commands(row);
        if (family->stand_in && *(*path = family->stand_in(invocation->family_settings[row])))
            return family;
    }
    return NULL;
}

static int run(void *argument, const struct invocation *invocation) {
    struct show_settings *settings = argument;
    const char *path = NULL;
    const struct family_commands *stand_in = find_stand_in(invocation, &path);
    if (!invocation->operands.count && !stand_in) {
        say_error("the positional argument '<profdata-file>' is required unless '--debug-info' is "
                  "provided");
        return EXIT_FAILURE;
    }
    struct error error;
    if (!output_spares_inputs(settings->output, invocation->operands.items,
                              invocation->operands.count, &error) ||
        (stand_in && paths_collide(path, settings->output))) {
        say_plain("%s show: Input file name cannot be the same as the output file name!",
                  invocation->program);
        return EXIT_FAILURE;
    }
    if (settings->format != SHOW_TEXT && (settings->chart || option_is_given(invocation, "text"))) {
        say_error("--chart and --text cannot be combined with JSON or YAML");
        return EXIT_FAILURE;
    }
    if (!stand_in && settings->all_functions && *settings->function) {
        say_warning("-function argument ignored: showing all functions");
        options_heed(invocation, "function");
    }
    // Only the text lists no function unless asked to.
    settings->all_functions |=
        !*settings->function && (settings->chart || settings->format != SHOW_TEXT);

    struct output output;
    if (!output_open(&output, settings->output, &error))
        return say_failure(&error);
    int status = EXIT_SUCCESS;
    if (!stand_in)
        status = show_files(settings, invocation, &output);
    else if (!stand_in->show_stand_in(
                 &(struct showing){settings, invocation, path, .output = &output}, &error))
        status = say_failure(&error);
    if (status == EXIT_SUCCESS && !output_commit(&output, &error))
        status = say_failure(&error);
    output_close(&output);
    return status;
}

const struct command show_command = {
    .name = "show",
    .operands = "FILE...",
    .summary = "Show what a profile holds",
    .groups = (const struct option_group[]){{"Options", COMMON_OPTIONS, 0}, {0}},
    .takes = {[OPTIONS_TO_SHOW] = true},
    .defaults = &(const struct show_settings){.output = "-", .function = ""},
    .settings_size = sizeof(struct show_settings),
    .run = run,
};
