// The public options, checked and turned into the merge driver's.
#pragma once

#include "formats/instr/family.h"
#include "merge/merger.h"
#include "profmerge.h"

// It owns what the options point to, and must not move.
struct settings {
    struct merge_options options;
    struct instr_options instr;
    struct remapping remapping;
    struct arena patterns;
};

// `given` may be NULL, or come from an older or newer header. Deinitialise whatever the result.
bool settings_init(struct settings *settings, const struct profmerge_options *given,
                   struct error *error);
void settings_deinit(struct settings *settings);
