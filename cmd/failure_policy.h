// Whether what a merge has met lets it succeed.
#pragma once

#include "merge/merger.h"

enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, FAIL_NEVER };

struct failure_policy {
    enum failure_mode mode;
    const char *max_bad; // NULL, N or N%
    bool is_strict;
};

static inline bool failure_policy_skips_bad(const struct failure_policy *policy) {
    return policy->mode != FAIL_IF_ANY || policy->max_bad;
}

bool failure_policy_check(const struct failure_policy *policy, struct error *error);

// Both say what they find. `advice` gets a note for after the error.
bool judge_inputs(const struct failure_policy *policy, const struct input *inputs, size_t count,
                  struct buffer *advice, struct error *error);
bool judge_findings(const struct failure_policy *policy, const struct merger *merger,
                    struct error *error);
