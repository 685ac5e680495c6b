// `show` for sample profiles.
#include "profile/name_hash.h"
#include "sample/commands.h"
#include "sample/discriminators.h"
#include "sample/show_functions.h"
#include "sample/show_sections.h"
#include "sample/show_summary.h"
#include "ui/profile_keys.h"

const struct option SAMPLE_SHOW_OPTIONS[] = {
    {"show-sec-info-only", NULL, "Show only the sections of an extensible binary sample profile",
     FLAG_IN(struct sample_settings, shows_sections)},
    DISCRIMINATOR_OPTIONS,
    {0},
};

// A run of a loaded profile's functions.
struct sample_selection {
    const struct sample_function *first;
    size_t count;
};

// The function with exactly this name or context, or with the hash of this name.
static const struct sample_function *find_function(const struct sample_profile *profile,
                                                   struct str name, struct buffer *scratch) {
    uint64_t md5 = name_hash(name);
    VEC_FOR (function, &profile->sums.functions)
        if (str_equal(name_spell(function->name, scratch), name) ||
            (function->name->is_md5 && function->name->md5 == md5))
            return function;
    return NULL;
}

// Reads the profile, and gives the functions to list: as text, document or chart.
static bool load(const struct showing *showing, struct loaded_samples *loaded,
                 struct sample_selection *listed, struct error *error) {
    const struct show_settings *settings = showing->settings;
    struct sample_settings *own = sample_settings_of(showing->invocation);
    const struct sample_profile *profile = &loaded->profile;
    if (!loaded_samples_read(loaded, showing->path, showing->file, &own->options.discriminators,
                             error))
        return false;
    own->saw_flow_sensitive |= !!(profile->traits & TRAIT_FLOW_SENSITIVE);
    *listed =
        (struct sample_selection){profile->sums.functions.items, profile->sums.functions.count};
    if (settings->all_functions || !*settings->function)
        return true;
    struct buffer scratch = {0};
    listed->first = find_function(profile, str_from(settings->function), &scratch);
    listed->count = listed->first != NULL;
    bool ok = !scratch.failed || fail_memory(error);
    buffer_free(&scratch);
    return ok;
}

static bool show_functions(const struct showing *showing, struct sample_selection listed,
                           struct buffer *out, struct error *error) {
    const struct show_settings *settings = showing->settings;
    if (showing->document)
        return describe_sample_functions(listed.first, listed.count, showing->document, "functions",
                                         showing->output, error);
    if (settings->format == SHOW_TEXT) {
        if (!listed.count && !settings->all_functions && *settings->function)
            buffer_put_text(out, "Function: : 0, 0, 0 sampled lines\n"
                                 "No samples collected in the function's body\n"
                                 "No inlined callsites in this function\n");
        return print_sample_functions(listed.first, listed.count, showing->pool, showing->output,
                                      error);
    }
    struct document document;
    document_open(&document, settings->format, out);
    bool ok = describe_sample_functions(listed.first, listed.count, &document, NULL,
                                        showing->output, error);
    document_close(&document);
    return ok;
}

static bool show_content(const struct showing *showing, struct buffer *out, struct error *error) {
    struct loaded_samples loaded;
    loaded_samples_init(&loaded, showing->pool);
    struct sample_selection listed = {0};
    bool ok = load(showing, &loaded, &listed, error) && show_functions(showing, listed, out, error);
    if (ok)
        show_sample_summaries(showing, &loaded, out);
    loaded_samples_deinit(&loaded);
    return ok;
}

bool sample_show(const struct showing *showing, struct error *error) {
    struct document *document = showing->document;
    if (document) {
        const struct format *format = showing->file->format;
        document_map(document, NULL);
        document_string(document, "path", showing->path);
        document_format_and_version(document, format, sample_version_of(format));
    }
    struct buffer out = {0};
    bool ok = (sample_settings_of(showing->invocation)->shows_sections
                   ? show_sections(showing->file, document, &out, error)
                   : show_content(showing, &out, error)) &&
              output_flush(showing->output, &out, error);
    if (document)
        document_end(document);
    buffer_free(&out);
    return ok;
}

bool sample_chart(const struct showing *showing, struct chart *chart, struct error *error) {
    struct loaded_samples loaded;
    loaded_samples_init(&loaded, showing->pool);
    struct sample_selection listed = {0};
    struct buffer scratch = {0};
    chart->is_grouped = true;
    bool ok = load(showing, &loaded, &listed, error);
    VEC_FOR (function, &loaded.profile.sums.functions) {
        if (!ok)
            break;
        struct str name = name_spell(function->name, &scratch);
        bool is_listed =
            listed.count && function >= listed.first && function < listed.first + listed.count;
        ok = (!scratch.failed && chart_add(chart, name, function->tree.nodes->count, is_listed)) ||
             fail_memory(error);
    }
    buffer_free(&scratch);
    loaded_samples_deinit(&loaded);
    return ok;
}

// One sample profile alone keeps the form that llvm-profdata gives it: a bare list of functions,
// which in JSON the rest follows as text. YAML, which it lacks, is free to hold the rest.
bool sample_has_own_document(const struct showing *showing) {
    const struct show_settings *settings = showing->settings;
    bool has_more = sample_settings_of(showing->invocation)->shows_sections ||
                    settings->symbol_list || settings->detailed_summary ||
                    settings->hot_functions || settings->top_count;
    return showing->invocation->operands.count == 1 && (settings->format == SHOW_JSON || !has_more);
}

void sample_warn_after_show(const struct showing *showing, bool saw_other_families) {
    const struct invocation *invocation = showing->invocation;
    if (!saw_other_families && !showing->settings->chart) {
        options_idle_with(invocation,
                          CHOOSERS " " RANKINGS " " SUMMARIES
                                   " show-prof-sym-list profile-isfs fs-discriminator-pass",
                          "show-sec-info-only");
        if (showing->settings->format == SHOW_JSON && invocation->operands.count == 1)
            options_idle_with(invocation, "json show-format", "show-sec-info-only");
    }
    warn_of_idle_discriminators(invocation);
    options_idle_with(invocation, "show-sec-info-only profile-isfs fs-discriminator-pass", "chart");
}
