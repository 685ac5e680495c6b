// The section of a raw or an indexed profile that lists build ids.
#pragma once

#include "base/error.h"
#include "profile/build_ids.h"

// Checks the section that lies at `offset` of a file and appends its ids to `list`.
bool build_ids_read(struct str section, bool swap, uint64_t offset, struct buffer *list,
                    struct error *error);
