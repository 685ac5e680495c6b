// `show` for sample profiles.
#pragma once

#include "options.h"
#include "sample/options.h"

struct showing;

struct sample_show_settings {
    struct discriminator_options discriminators;
};

#define SAMPLE_SHOW_DEFAULTS \
    { .discriminators = DISCRIMINATOR_DEFAULTS }

extern const struct option SAMPLE_SHOW_OPTIONS[];

bool show_sample(const struct showing *showing, struct error *error);
