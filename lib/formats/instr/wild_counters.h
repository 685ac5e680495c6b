// A raw counter above 2^56 has wrapped or was overwritten. That is a fault of its function, and of
// the whole input only if many functions have it.
#pragma once

#include "formats/instr/stage.h"

// Takes those functions out of a staged input, and names them in its `flaw`. Left in with zeros,
// they would be compiled as cold. Fails if there are too many, or no others.
bool wild_counters_drop(struct instr_stage *stage, struct error *error);
