// Which options of `show` have no effect, given the others and the profiles.
#include "family/showing.h"
#include "ui/messages.h"

#define CHOOSERS "all-functions function"
#define CUTOFFS "value-cutoff list-below-cutoff"
#define DETAILS "counts ic-targets memop-sizes show-vtables"
#define RANKINGS "topn hot-func-list"
#define SUMMARIES "detailed-summary detailed-summary-cutoffs"
#define HEADER_PARTS "binary-ids profile-version temporal-profile-traces"

void show_warn_of_debug_info_options(const struct show_settings *settings,
                                     const struct invocation *invocation) {
    VEC_FOR (path, &invocation->operands)
        say_warning("%s is not read: --debug-info shows the binary alone", *path);
    options_heed(invocation, "debug-info max-debug-info-correlation-warnings output show-format "
                             "instr show-prof-sym-list");
    // YAML lists every function, but has no summary.
    options_heed(invocation, settings->format == SHOW_TEXT ? "detailed-summary" : "all-functions");
    options_idle_rest(invocation, "with --debug-info");
}

static void warn_for_samples(const struct show_settings *settings,
                             const struct invocation *invocation) {
    if (settings->chart)
        return;
    options_idle_with(invocation,
                      CHOOSERS " " RANKINGS " " SUMMARIES
                               " show-prof-sym-list profile-isfs fs-discriminator-pass",
                      "show-sec-info-only");
    if (settings->format == SHOW_JSON && invocation->operands.count == 1)
        options_idle_with(invocation, "json show-format", "show-sec-info-only");
}

// The text profile format holds every detail of the functions chosen, and nothing else.
static void warn_for_text_profile(const struct invocation *invocation) {
    options_idle_without(invocation, DETAILS, CHOOSERS);
    options_heed(invocation, CHOOSERS " " DETAILS);
    options_idle_with(invocation, "covered " CUTOFFS, "all-functions");
    options_idle_without(invocation, "value-cutoff", "list-below-cutoff");
    options_idle_with(invocation, RANKINGS " " SUMMARIES " " HEADER_PARTS, "text");
}

static void warn_for_instr(const struct show_settings *settings,
                           const struct invocation *invocation) {
    options_idle(invocation, "show-prof-sym-list show-sec-info-only", ON_INSTR);
    if (settings->chart)
        options_heed(invocation, "topn");
    else if (settings->as_text_profile)
        warn_for_text_profile(invocation);
    options_idle_with(invocation, CHOOSERS " " RANKINGS, "covered list-below-cutoff");
    options_idle_with(invocation, CUTOFFS, "covered");
    // A document has its summary and every detail in any case.
    if (settings->format == SHOW_TEXT) {
        options_idle_with(invocation, DETAILS, "covered list-below-cutoff");
        options_idle_with(invocation, SUMMARIES " " HEADER_PARTS, "covered");
        options_idle_without(invocation, DETAILS, CHOOSERS);
    }
}

static void warn_of_empty_lists(const struct show_settings *settings) {
    if (settings->only_below_cutoff && !settings->value_cutoff)
        say_warning("--list-below-cutoff lists no function without --value-cutoff");
    if (settings->as_text_profile && !settings->all_functions && !*settings->function)
        say_warning("--text shows no function without --all-functions or --function");
}

void show_warn_of_idle_options(const struct show_settings *settings,
                               const struct invocation *invocation,
                               const struct profiles_seen *seen) {
    options_idle_without(invocation, "max-debug-info-correlation-warnings", "debug-info");
    if (!seen->instr)
        warn_for_samples(settings, invocation);
    options_idle_by_content(invocation, seen, INSTR_SHOW_OPTIONS, SAMPLE_SHOW_OPTIONS);
    if (!seen->ir_level)
        options_idle(invocation, "showcs", ON_FRONT_END);
    options_idle_with(invocation,
                      DETAILS " " SUMMARIES " " HEADER_PARTS
                              " text hot-func-list show-prof-sym-list "
                              "show-sec-info-only profile-isfs fs-discriminator-pass",
                      "chart");
    if (!seen->samples)
        warn_for_instr(settings, invocation);
    // An instrumentation profile's hot threshold is taken from the cutoffs too.
    options_idle_without(invocation, "detailed-summary-cutoffs",
                         seen->instr ? "detailed-summary hot-func-list" : "detailed-summary");
    if (seen->instr && !settings->only_covered)
        warn_of_empty_lists(settings);
}
