// The text format. Blank lines and # comments may stand anywhere, and lines are trimmed.
//
//     :HEADER ...          then, after :temporal_prof_traces: the number of traces, the number
//                          seen, and for each a weight and a line of comma-separated names
//     NAME                 for each function
//     HASH
//     NUMBER OF COUNTERS   and a line for each
//     $BITMAP SIZE         optional, and a line for each byte
//     NUMBER OF KINDS      optional; for each its number and its number of sites; for each site
//                          its number of entries and a VALUE:COUNT line for each
#pragma once

#include "base/text.h"

#define UNKNOWN_TARGET "** External Symbol **"

// Swift's function names start with $ too, but go on with a letter.
static inline bool text_opens_bitmap(struct str line) {
    return line.size > 1 && line.data[0] == '$' &&
           (is_digit(line.data[1]) || is_space(line.data[1]));
}
