// Chooses the functions of a sample profile by their names or contexts.
#pragma once

#include "formats/sample/sums.h"
#include "profile/diagnostics.h"
#include "profile/name_filter.h"

// Drops the others, and says how many. The sums' index is then out of date.
bool sample_filter(struct sample_sums *sums, const struct name_patterns *patterns,
                   struct diagnostics *diagnostics, struct error *error);
