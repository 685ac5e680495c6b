// Which options of `show` have no effect on instrumentation profiles, given the others.
#include "instr/commands.h"
#include "instr/showing.h"
#include "options/idle.h"
#include "ui/messages.h"

#define CUTOFFS "value-cutoff list-below-cutoff"
#define DETAILS "counts ic-targets memop-sizes show-vtables"
#define HEADER_PARTS "binary-ids profile-version temporal-profile-traces"

// The text profile format holds every detail of the functions chosen, and nothing else.
static void warn_for_text_profile(const struct invocation *invocation) {
    options_idle_without(invocation, DETAILS, CHOOSERS);
    options_heed(invocation, CHOOSERS " " DETAILS);
    options_idle_with(invocation, "covered " CUTOFFS, "all-functions");
    options_idle_without(invocation, "value-cutoff", "list-below-cutoff");
    options_idle_with(invocation, RANKINGS " " SUMMARIES " " HEADER_PARTS, "text");
}

static void warn_if_alone(const struct showing *showing) {
    const struct show_settings *settings = showing->settings;
    const struct invocation *invocation = showing->invocation;
    options_idle(invocation, "show-prof-sym-list", "on an instrumentation profile");
    if (settings->chart)
        options_heed(invocation, "topn");
    else if (show_own_settings(showing)->as_text_profile)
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

static void warn_of_empty_lists(const struct instr_show_settings *own,
                                const struct show_settings *settings) {
    if (own->only_below_cutoff && !own->value_cutoff)
        say_warning("--list-below-cutoff lists no function without --value-cutoff");
    if (own->as_text_profile && !settings->all_functions && !*settings->function)
        say_warning("--text shows no function without --all-functions or --function");
}

void instr_warn_after_show(const struct showing *showing, bool saw_other_families) {
    const struct invocation *invocation = showing->invocation;
    const struct instr_settings *own = instr_settings_of(invocation);
    options_idle_without(invocation, "max-debug-info-correlation-warnings", "debug-info");
    if (!own->saw_ir_level)
        options_idle(invocation, "showcs", ON_FRONT_END);
    options_idle_with(invocation, DETAILS " " HEADER_PARTS " text", "chart");
    if (!saw_other_families)
        warn_if_alone(showing);
    // The hot threshold is taken from the cutoffs too.
    options_idle_without(invocation, "detailed-summary-cutoffs", "detailed-summary hot-func-list");
    options_heed(invocation, "detailed-summary-cutoffs");
    if (!own->show.only_covered)
        warn_of_empty_lists(&own->show, showing->settings);
}
