// The final order of one site's values. A compiler promotes targets in that order, and stops at the
// first that it does not know.
#pragma once

#include "formats/instr/record.h"

// Adds up equal values, which come from folded shapes, then orders and cuts them. Returns how many
// stay.
size_t site_settle(struct value *values, size_t count, bool *overflowed);
