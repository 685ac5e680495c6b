// What reading shows of an instrumentation profile, beyond what every input has.
#pragma once

#include "formats/instr/formats.h"
#include "profile/input.h"

// What front-end hashes tell about the compilers behind them: see digests.h.
struct clang_evidence {
    bool suggests_22, proves_22; // Clang 22 or later
    bool proves_older;
};

static inline void clang_evidence_add(struct clang_evidence *to, struct clang_evidence from) {
    to->suggests_22 |= from.suggests_22;
    to->proves_22 |= from.proves_22;
    to->proves_older |= from.proves_older;
}

struct instr_traits {
    // The header flags that any, and that every, profile in the file has.
    uint64_t flags, common_flags;
    struct clang_evidence clang;
    bool has_bitmaps;
    bool lacks_values;   // it has value sites but no value data, as in continuous mode
    bool says_front_end; // a text profile with the :fe header
};

_Static_assert(sizeof(struct instr_traits) <= sizeof((struct input_facts){0}.traits),
               "an input has room for them");

static inline struct instr_traits instr_traits_of(const struct input *input) {
    struct instr_traits traits;
    memcpy(&traits, input->facts.traits, sizeof traits);
    return traits;
}
