// `overlap` for sample profiles.
#pragma once

#include "formats/sample/options.h"
#include "options/parser.h"

struct comparison;

struct sample_overlap_settings {
    struct discriminator_options discriminators;
    uint64_t similarity_cutoff, hot_cutoff; // in millionths
    uint64_t hot_count;
};

#define SAMPLE_OVERLAP_DEFAULTS                                                    \
    {                                                                              \
        .discriminators = DISCRIMINATOR_DEFAULTS, .hot_cutoff = SAMPLE_HOT_CUTOFF, \
        .hot_count = COUNT_FROM_SUMMARY                                            \
    }

extern const struct option SAMPLE_OVERLAP_OPTIONS[];

bool overlap_sample(struct comparison *comparison, struct error *error);
