// A merged instrumentation profile in the terms that all families share.
#pragma once

#include "formats/instr/profile.h"
#include "profile/family.h"

bool instr_profile_totals(const struct instr_profile *profile, struct pool *pool,
                          struct function_totals *totals, struct error *error);
// Over the records of both passes, and without pseudo counts. It leaves the version 0.
struct headline instr_profile_headline(const struct instr_profile *profile);
