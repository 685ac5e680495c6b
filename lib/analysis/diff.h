// What differs between two profiles, function by function.
#pragma once

#include "base/error.h"
#include "profile/function_totals.h"

#define CHANGES(X)                                                        \
    X(CHANGE_ADDED, "added", "Added")                                     \
    X(CHANGE_REMOVED, "removed", "Removed")                               \
    X(CHANGE_REHASHED, "rehashed", "Rehashed")                            \
    X(CHANGE_NEWLY_COVERED, "newly_covered", "Newly covered")             \
    X(CHANGE_NO_LONGER_COVERED, "no_longer_covered", "No longer covered") \
    X(CHANGE_NEVER_COVERED, "never_covered", "Never covered, and in one profile only")

#define CHANGE_CONSTANT(constant, key, title) constant,
enum change { CHANGES(CHANGE_CONSTANT) CHANGE_KINDS };

// One name in the two profiles. One side may be NULL.
struct pairing {
    const struct function_total *before, *after;
    double share_before, share_after; // of the total count, in percent
};

typedef VEC(struct pairing) pairing_vec;

static inline struct str pairing_name(const struct pairing *pairing) {
    return (pairing->before ? pairing->before : pairing->after)->name;
}

// All zeros to start with. It borrows from the profiles' totals.
struct diff {
    pairing_vec changes[CHANGE_KINDS]; // each by name
    pairing_vec moves;                 // the largest changes of share first
    size_t changed;                    // names in both whose content differs
    size_t lacked[2];                  // names that the first profile lacks, and the second
    bool kinds_differ, rest_differs;
};

// Free the diff whatever the result.
bool diff_make(struct diff *diff, const struct function_totals *before,
               const struct function_totals *after, size_t most_moves, struct error *error);
bool diff_is_empty(const struct diff *diff);
void diff_free(struct diff *diff);
