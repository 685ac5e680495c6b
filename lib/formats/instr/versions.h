// Chooses the indexed version to write: one that the compiler behind the inputs can read, and that
// tells it the truth about how its functions were hashed.
#pragma once

#include "formats/instr/profile.h"
#include "profile/diagnostics.h"

struct version_request {
    unsigned llvm;       // write what this release writes; 0: go by the inputs
    bool wants_previous; // --write-prev-version
};

// Also warns about whatever that version cannot hold, or would make its reader misread.
uint32_t version_choose(const struct instr_profile *profile, const struct input *inputs,
                        size_t count, const struct version_request *request,
                        struct diagnostics *diagnostics);
