// A whole sample profile, ready to be written or examined.
#pragma once

#include "formats/sample/reader.h"
#include "profile/diagnostics.h"
#include "profile/name_filter.h"
#include "profile/remapping.h"

// Set the first two, which must outlive it, and zero the rest.
struct sample_profile {
    struct name_pool *names;
    struct pool *pool;
    // Once finished: settled, the largest total first and then by name, and without an index.
    struct sample_sums sums;
    struct strset symbols; // all functions of the profiled binaries, sampled or not
    unsigned traits;
    bool is_hashed; // all its names are MD5 hashes, and must be written as such
};

// What becomes of the sums of all inputs.
struct sample_finishing {
    const struct sample_options *options;
    const struct remapping *remapping; // may be NULL
    struct name_patterns patterns;
    bool can_hash; // the output can say that its names are hashes
};

// The profile holds the sums, and the traits of all inputs. Free it whatever the result.
bool sample_profile_finish(struct sample_profile *profile, const struct sample_finishing *finishing,
                           struct diagnostics *diagnostics, struct error *error);
void sample_profile_free(struct sample_profile *profile);

// Reads and finishes one profile as it is. `summary` becomes the one that it has, or else would
// have. Free both whatever the result. Errors do not name the file.
bool sample_profile_load(struct sample_profile *profile, struct profile_file *file,
                         const struct discriminator_options *options,
                         struct sample_summary *summary, struct error *error);

// The rest is for a finished profile. What can fail does so only for lack of memory.

bool sample_profile_summarize(const struct sample_profile *profile, const uint32_t *cutoffs,
                              size_t cutoff_count, struct sample_summary *summary);
// Replaces every symbol with its MD5 hash.
bool sample_profile_hash(struct sample_profile *profile);
