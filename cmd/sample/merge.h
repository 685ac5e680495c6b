// The options of `merge` that concern sample profiles.
#pragma once

#include "analysis/supplement.h"
#include "merge/merger.h"
#include "options/parser.h"

struct sample_settings {
    struct sample_options options;
    const char *symbol_file, *supplement_file;
    struct supplement_options supplement;
};

#define SAMPLE_SETTINGS_DEFAULTS \
    { .options = SAMPLE_DEFAULTS, .supplement = SUPPLEMENT_DEFAULTS }

extern const struct option SAMPLE_OPTIONS[];

// Loads the files that the options name, and points `options` at the result.
bool sample_configure(struct sample_settings *settings, struct merge_options *options,
                      struct error *error);
// Applies --supplement-instr-with-sample, if it was given, to a finished merge.
bool sample_supplement(const struct sample_settings *settings, struct merger *merger,
                       struct error *error);
void sample_settings_free(struct sample_settings *settings);
