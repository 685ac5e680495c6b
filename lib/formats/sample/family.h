// Sample profiles, as the merge driver sees them.
#pragma once

#include "formats/sample/profile.h"

// What a finished merge of this family holds.
const struct sample_profile *sample_family_result(const void *shared);
