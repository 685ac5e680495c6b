// What libFuzzer, or replay.c in its place, calls for each input.
#pragma once

#include "trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// For the targets of instrumentation profiles. Inputs of any other format are passed over.
void fuzz_profile(enum format format, struct str bytes);
