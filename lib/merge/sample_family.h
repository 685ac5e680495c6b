// Sample profiles, as the merge driver sees them.
#pragma once

#include "sample/profile.h"

// What a finished merge of this family holds: `shared` is merger_result(merger, &sample_family).
// Scaling it with sample_profile_scale changes what merger_write writes.
struct sample_profile *sample_family_result(void *shared);

// One top-level function or context.
struct sample_entry {
    struct str name;   // as "main:3 @ callee" for a context; it lasts until `scratch` is next used
    uint64_t checksum; // 0 without pseudo-probes
    uint64_t total;
    uint64_t digest; // see sample_function_digest
};

static inline size_t sample_entry_count(const struct sample_profile *profile) {
    return profile->sums.functions.count;
}

// The largest total comes first. If memory runs out, `scratch` is marked as failed.
struct sample_entry sample_entry_at(const struct sample_profile *profile, size_t index,
                                    struct buffer *scratch);

// The counts are those of lines, and each context is a function. The version is left at 0.
struct totals sample_totals_of(const struct sample_profile *profile);
