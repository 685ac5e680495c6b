// A merged instrumentation profile in the terms that all families share.
#pragma once

#include "formats/instr/profile.h"
#include "profile/function_totals.h"

bool profile_outline(const struct profile *profile, struct pool *pool, struct outline *outline,
                     struct error *error);
// Over the records of both passes, and without pseudo counts. It leaves the version 0.
struct totals profile_totals(const struct profile *profile);
