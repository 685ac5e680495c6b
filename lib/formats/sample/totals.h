// A finished sample profile in the terms that all families share. Each context is a function.
#pragma once

#include "formats/sample/profile.h"
#include "profile/family.h"

// The functions' names go into `names`. Returns false if there is no memory.
bool sample_profile_totals(const struct sample_profile *profile, struct arena *names,
                           struct function_totals *totals);
// The counts are those of lines. It leaves the version 0.
struct headline sample_profile_headline(const struct sample_profile *profile);
