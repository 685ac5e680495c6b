// What a merge has to say besides its result. The library collects it and the caller prints it.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"

// The texts are those of llvm-profdata, since scripts look for them.
#define FINDINGS(X)                                                                              \
    X(FINDING_COUNTER_MISMATCH, "function basic block count change detected (counter mismatch)") \
    X(FINDING_BITMAP_MISMATCH, "function bitmap size change detected (bitmap size mismatch)")    \
    X(FINDING_SITE_MISMATCH, "function value site count change detected (counter mismatch)")     \
    X(FINDING_HASH_MISMATCH, "Function hash mismatch")                                           \
    X(FINDING_SAMPLE_OVERFLOW, "Counter overflow")                                               \
    X(FINDING_OVERFLOW, "counter overflow")

#define FINDING_CONSTANT(constant, text) constant,
enum finding_kind { FINDINGS(FINDING_CONSTANT) FINDING_KINDS };

// About one function. The name belongs to the merged profile.
struct finding {
    struct str function;
    enum finding_kind kind;
    uint32_t input;
};

enum diagnostic_level { DIAGNOSTIC_PLAIN, DIAGNOSTIC_NOTE, DIAGNOSTIC_WARNING };

// About the merge as a whole.
struct diagnostic {
    enum diagnostic_level level;
    const char *text;
};

// All zeros is empty. Not thread-safe.
struct diagnostics {
    VEC(struct finding) findings;
    VEC(struct diagnostic) general;
    struct arena text;
    bool failed; // something was left out for lack of memory
};

const char *finding_text(enum finding_kind kind);

static inline bool finding_is_overflow(enum finding_kind kind) {
    return kind == FINDING_OVERFLOW || kind == FINDING_SAMPLE_OVERFLOW;
}

static inline bool finding_suggests_other_binary(enum finding_kind kind) {
    return kind == FINDING_COUNTER_MISMATCH || kind == FINDING_SITE_MISMATCH;
}

void diagnostics_add(struct diagnostics *diagnostics, enum diagnostic_level level,
                     const char *format, ...) OS_PRINTF_FORMAT(3, 4);
void diagnostics_add_filtered(struct diagnostics *diagnostics, size_t left_out, size_t functions);
void diagnostics_add_finding(struct diagnostics *diagnostics, struct finding finding);
// Sorts the findings by function and kind, and keeps the earliest input of each.
bool diagnostics_finish(struct diagnostics *diagnostics, struct error *error);
void diagnostics_free(struct diagnostics *diagnostics);
