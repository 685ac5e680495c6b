// What libFuzzer, or replay.c in its place, calls for each input.
#pragma once

#include "trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// For the targets of instrumentation profiles. Each passes over the inputs of other formats.
void fuzz_profile(struct str bytes);
