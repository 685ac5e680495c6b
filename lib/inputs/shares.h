// Adds a list to a merge, and scales each of its shares to that part of the total count.
//
// If every input belongs to a share, shares are relative to their sum. Otherwise they are
// percentages, and the other inputs make up the rest. The total stays that of the inputs, so a mix
// that takes in its own result does not inflate, unless counts are too small to be rounded.
#pragma once

#include "inputs/list.h"
#include "merge/merger.h"

// An old output is neither scaled nor part of the total.
bool shares_add(struct merger *merger, struct input_list *list, struct error *error);
// Says whether the shares could be met; it matters only if the merge goes on.
bool shares_apply(struct merger *merger, const struct input_list *list, struct error *error);
