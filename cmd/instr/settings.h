// What the options for instrumentation profiles say, in any command.
#pragma once

#include "formats/instr/family.h"
#include "options/invocation.h"

struct instr_show_settings {
    const char *debug_info;
    uint64_t value_cutoff;
    bool counts, as_text_profile, only_covered, only_below_cutoff, context_sensitive;
    bool call_targets, memop_sizes, vtables, build_ids, version, traces;
};

struct instr_settings {
    struct instr_options options; // which own the correlator
    word_vec binaries, debug_files, debug_directories;
    enum correlation correlate;
    struct instr_show_settings show;
    bool overlaps_context_sensitive;

    bool saw_ir_level; // among the profiles that were read
};

#define ON_FRONT_END "on a front-end profile, which has one pass"

static inline struct instr_settings *instr_settings_of(const struct invocation *invocation) {
    return invocation->family_settings[FAMILY_INSTR];
}
