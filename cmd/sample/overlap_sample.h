// `overlap` for sample profiles.
#pragma once

#include "options.h"

struct comparison;

struct sample_overlap_settings {
    bool unused;
};

#define SAMPLE_OVERLAP_DEFAULTS \
    { 0 }

extern const struct option SAMPLE_OVERLAP_OPTIONS[];

bool overlap_sample(struct comparison *comparison, struct error *error);
