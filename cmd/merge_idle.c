#include "merge_idle.h"

#include "formats/sample/family.h"
#include "options/idle.h"
#include "sample/merge.h"

#define CORRELATORS "debug-info binary-file correlate"
#define SUPPLEMENT "supplement-instr-with-sample"
#define THRESHOLDS "suppl-min-size-threshold zero-counter-threshold instr-prof-cold-threshold"
#define COLD_COUNTS "profile-summary-cutoff-cold profile-summary-cold-count"

static void warn_for_instr(const struct invocation *invocation,
                           const struct merge_options *options) {
    // These are in the table for samples, as they say how to use those of the supplement.
    options_idle_without(invocation, THRESHOLDS " profile-isfs fs-discriminator-pass", SUPPLEMENT);
    options_heed(invocation, SUPPLEMENT " " THRESHOLDS " profile-isfs fs-discriminator-pass");
    options_idle_without(invocation, "max-debug-info-correlation-warnings", CORRELATORS);
    if (options->encoding == ENCODING_TEXT)
        options_idle(invocation, "write-prev-version", "with --text");
}

// The library itself warns of the options that only extensible binary can hold.
static void warn_for_samples(const struct invocation *invocation,
                             const struct merge_options *options) {
    options_idle(invocation, CORRELATORS " debug-file-directory " THRESHOLDS, ON_SAMPLES);
    if (options->sample->structure != STRUCTURE_NESTED)
        options_idle(invocation, "generate-merged-base-profiles",
                     "without --convert-sample-profile-layout=nest");
    options_idle_without(invocation, "sample-frame-depth-for-cold-context",
                         "sample-merge-cold-context");
    options_idle_without(invocation, COLD_COUNTS,
                         "sample-merge-cold-context sample-trim-cold-context");
    options_idle_with(invocation, "profile-summary-cutoff-cold", "profile-summary-cold-count");
    if (options->encoding == ENCODING_BINARY)
        options_idle(invocation, "extbinary-write-vtable-type-prof for-llvm", "with --binary");
}

void merge_warn_of_idle_options(const struct invocation *invocation, const struct option *for_instr,
                                const struct merger *merger, const struct merge_options *options) {
    const void *samples = merger_result(merger, &sample_family);
    struct profiles_seen seen = {
        .instr = !samples,
        .samples = samples,
        .flow_sensitive = samples && sample_family_result(samples)->traits & TRAIT_FLOW_SENSITIVE};
    (samples ? warn_for_samples : warn_for_instr)(invocation, options);
    // It serves both families, but text has no versions.
    if (options->encoding == ENCODING_TEXT)
        options_idle(invocation, "for-llvm", "with --text");
    options_heed(invocation, "for-llvm");
    options_idle_by_content(invocation, &seen, for_instr, SAMPLE_OPTIONS);
}
