// Whether what a merge has met lets it succeed.
#pragma once

#include "merge/merger.h"

enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, FAIL_NEVER };

struct tolerance {
    enum failure_mode mode;
    const char *max_bad; // NULL, N or N%
    bool is_strict;
};

static inline bool tolerance_skips_bad(const struct tolerance *tolerance) {
    return tolerance->mode != FAIL_IF_ANY || tolerance->max_bad;
}

bool tolerance_check(const struct tolerance *tolerance, struct error *error);

// Both say what they find. `advice` gets a note for after the error.
bool judge_inputs(const struct tolerance *tolerance, const struct input *inputs, size_t count,
                  struct buffer *advice, struct error *error);
bool judge_findings(const struct tolerance *tolerance, const struct merger *merger,
                    struct error *error);
