// The running sums of top-level functions. Not thread-safe, and the same in any order of adding.
#pragma once

#include "base/pool.h"
#include "formats/sample/stage.h"
#include "profile/count_scale.h"

struct sample_function {
    const struct sample_name *name; // without a checksum
    struct sample_tree tree;
    uint32_t input;        // the first that holds it
    uint32_t losing_input; // the first with a checksum that lost, or NO_INPUT
    bool overflowed;
};

// All zeros is empty.
struct sample_sums {
    VEC(struct sample_function) functions;
    struct table index;
};

// NULL if it has none of that name.
struct sample_function *sample_sums_find(const struct sample_sums *sums,
                                         const struct sample_name *name);
void sample_sums_free(struct sample_sums *sums);

// The samples of all lines, as they would be after scaling.
double sample_sums_count_total(const struct sample_sums *sums, double factor);
// Applies count_scale to every count.
void sample_sums_scale(struct sample_sums *sums, double factor);

// The rest fail only for lack of memory.

// Adds what one input staged, `weight` times, and empties the stage.
bool sample_sums_commit(struct sample_sums *sums, struct sample_stage *stage, uint32_t input,
                        uint64_t weight);
// The same for pieces that were made of other sums, and name their own inputs.
bool sample_sums_regroup(struct sample_sums *sums, struct sample_stage *stage);
// Takes over the content of `from`, which must still be freed.
bool sample_sums_combine(struct sample_sums *into, struct sample_sums *from, struct pool *pool);
// Call it between committing to or combining sums that already had content, and any other use.
bool sample_sums_seal(struct sample_sums *sums);
// Leaves each tree tidy and measured, with one checksum for each function.
bool sample_sums_settle(struct sample_sums *sums, struct pool *pool);

// Runs of consecutive functions with about equal numbers of nodes, for threads to share out.
struct sample_batches {
    VEC(size_t) starts; // and the end of the last
    size_t count;
};

// Free `starts` whatever the result.
bool sample_batches_make(struct sample_batches *batches, const struct sample_function *functions,
                         size_t count);

#define BATCH_FOR(index, batches, batch)                \
    for (size_t index = (batches)->starts.items[batch]; \
         index < (batches)->starts.items[(batch) + 1]; index++)
