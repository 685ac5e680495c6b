// Writes a finished sample profile in each form.
#pragma once

#include "formats/sample/profile.h"
#include "io/output.h"

// Each writes the first `count` functions.
typedef bool sample_writer(const struct sample_profile *profile, size_t count,
                           const struct sample_options *options, struct output *output,
                           struct error *error);

sample_writer sample_write_text, sample_write_binary, sample_write_extbinary;

// Writes all functions or, under a size limit, as many of the hottest as a few tries find to fit.
bool sample_write(sample_writer *writer, const struct sample_profile *profile,
                  const struct sample_options *options, struct output *output, struct error *error);
