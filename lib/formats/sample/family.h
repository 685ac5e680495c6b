// Sample profiles as a family. A merge of them takes a struct sample_options.
#pragma once

#include "formats/sample/profile.h"

// What a finished merge of this family holds.
const struct sample_profile *sample_family_result(const void *shared);
