// `show` for sample profiles.
#pragma once

#include "options.h"

struct showing;

struct sample_show_settings {
    bool unused;
};

#define SAMPLE_SHOW_DEFAULTS \
    { 0 }

extern const struct option SAMPLE_SHOW_OPTIONS[];

bool show_sample(const struct showing *showing, struct error *error);
