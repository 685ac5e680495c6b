// Leaves one record for each (name, hash). Where a function came in several shapes, each was summed
// apart; the best now absorbs what it can of the others.
#pragma once

#include "formats/instr/sums.h"
#include "profile/diagnostics.h"

// Drops the slots that no input fed from the catalog's lists of names, and orders each name's
// records by hash. A winner's first input becomes that of the function in any shape. The sums cover
// the catalog. Returns false if there is no memory.
bool conflicts_resolve(struct catalog *catalog, struct instr_sums *sums,
                       struct diagnostics *diagnostics);
