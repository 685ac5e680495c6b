// A finished sample profile in the terms that all families share. Each context is a function.
#pragma once

#include "formats/sample/profile.h"
#include "profile/function_totals.h"

// The outline's names go into `names`. Returns false if there is no memory.
bool sample_profile_outline(const struct sample_profile *profile, struct arena *names,
                            struct outline *outline);
// The counts are those of lines. It leaves the version 0.
struct totals sample_profile_totals(const struct sample_profile *profile);
