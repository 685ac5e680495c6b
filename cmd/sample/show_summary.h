// What may follow the functions of a sample profile: its symbols, summary and hot functions.
#pragma once

#include "family/showing.h"
#include "sample/loaded.h"

// Appends those that the options ask for: to the document if there is one, or else to `out` in
// llvm-profdata's words.
void show_sample_summaries(const struct showing *showing, const struct loaded_samples *loaded,
                           struct buffer *out);
