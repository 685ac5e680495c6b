// `show` for sample profiles.
#pragma once

#include "formats/sample/options.h"
#include "options/parser.h"

struct loaded_samples;
struct sample_function;
struct showing;

struct sample_show_settings {
    struct discriminator_options discriminators;
};

#define SAMPLE_SHOW_DEFAULTS \
    { .discriminators = DISCRIMINATOR_DEFAULTS }

extern const struct option SAMPLE_SHOW_OPTIONS[];

// A run of a loaded profile's functions.
struct sample_selection {
    const struct sample_function *first;
    size_t count;
};

// Reads the profile, and gives the functions to list: as text, document or chart.
bool show_load_samples(const struct showing *showing, struct loaded_samples *loaded,
                       struct sample_selection *listed, struct error *error);
bool show_sample(const struct showing *showing, struct error *error);
