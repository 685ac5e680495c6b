#include "profile/name_hash.h"
#include "sample/discriminators.h"
#include "sample/show_functions.h"
#include "sample/show_sections.h"
#include "sample/show_summary.h"
#include "ui/profile_keys.h"

const struct option SAMPLE_SHOW_OPTIONS[] = {
    DISCRIMINATOR_OPTIONS(struct sample_show_settings, discriminators),
    {0},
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

bool show_load_samples(const struct showing *showing, struct loaded_samples *loaded,
                       struct sample_selection *listed, struct error *error) {
    const struct show_settings *settings = showing->settings;
    const struct sample_profile *profile = &loaded->profile;
    if (!loaded_samples_read(loaded, showing->path, showing->source,
                             &settings->sample.discriminators, error))
        return false;
    showing->seen->flow_sensitive |= !!(profile->traits & TRAIT_FLOW_SENSITIVE);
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
    struct sample_selection listed;
    bool ok = show_load_samples(showing, &loaded, &listed, error) &&
              show_functions(showing, listed, out, error);
    if (ok)
        show_sample_summaries(showing, &loaded, out);
    loaded_samples_deinit(&loaded);
    return ok;
}

bool show_sample(const struct showing *showing, struct error *error) {
    struct document *document = showing->document;
    if (document) {
        enum format format;
        if (!source_format(showing->source, &format, error))
            return false;
        document_map(document, NULL);
        document_string(document, "path", showing->path);
        document_format_and_version(document, format, sample_version_of(format));
    }
    struct buffer out = {0};
    bool ok =
        (showing->settings->section_info ? show_sections(showing->source, document, &out, error)
                                         : show_content(showing, &out, error)) &&
        output_flush(showing->output, &out, error);
    if (document)
        document_end(document);
    buffer_free(&out);
    return ok;
}
