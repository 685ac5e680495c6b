// The text form has no quoting, so some names would read back as something else.
#pragma once

#include "formats/sample/profile.h"

// Fails if the first `count` functions mention such a name.
bool sample_text_check_names(const struct sample_profile *profile, size_t count,
                             struct error *error);
// Returns false.
bool sample_text_refuse_name(struct str text, struct error *error);
