// Profiles whose counters mean different things must not be added up.
#pragma once

#include "base/error.h"
#include "profile/input.h"

// Gives the output's flags, or an error that names one input of each kind. `allows_mixing` leaves
// only the mixes that llvm-profdata refuses too.
bool counter_kinds_merge(const struct input *inputs, size_t count, bool allows_mixing,
                         uint64_t *flags, struct error *error);
