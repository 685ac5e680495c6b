// Numbers as people type them.
#pragma once

#include "base/bytes.h"

// Both refuse signs, spaces, other trailing text and values past 64 bits.
bool parse_decimal(struct str text, uint64_t *value);
bool parse_any_base(struct str text, uint64_t *value); // also 0x, 0b, 0o and a leading 0

// Digits with an optional point, and then an optional percent sign. The locale plays no part.
bool parse_proportion(struct str text, double *value, bool *is_percent);
