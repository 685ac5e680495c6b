// Chooses the functions of a sample profile by their names or contexts.
#pragma once

#include "base/name_filter.h"
#include "base/remarks.h"
#include "sample/sums.h"

// Drops the others, and says how many. The sums' index is then out of date.
bool sample_filter(struct sample_sums *sums, const struct name_patterns *patterns,
                   struct remarks *remarks, struct error *error);
