// --supplement-instr-with-sample: the one step of a merge that takes two families.
#pragma once

#include "analysis/supplement.h"
#include "merge/merger.h"
#include "options/invocation.h"

struct supplement_settings {
    const char *file;
    struct supplement_options options;
};

extern const struct option SUPPLEMENT_OPTIONS[];

// Before the merger is made, and after it has finished. Without a file, both do nothing.
bool supplement_configure(struct supplement_settings *settings, const struct invocation *invocation,
                          struct error *error);
bool supplement_apply(const struct supplement_settings *settings,
                      const struct invocation *invocation, struct merger *merger,
                      struct error *error);
void supplement_warn_of_idle_options(const struct invocation *invocation, enum family_row merged);
