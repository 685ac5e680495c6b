// What the merge driver needs from a family of profiles: instrumentation or sample.
//
// A family has one shared state for a merge, and one context for each thread. Reading puts an input
// into the context's stage; only committing makes it count.
#pragma once

#include "io/output.h"
#include "io/source.h"
#include "profile/diagnostics.h"
#include "profile/function_totals.h"
#include "profile/input.h"
#include "profile/stats.h"

struct merge_options;

struct family {
    const char *name;

    // These two return NULL if there is no memory. The options outlive the shared state.
    void *(*create)(const struct merge_options *options, struct pool *pool);
    // A context for the old content of an output is one that no filter or renaming applies to.
    void *(*context_create)(void *shared, bool is_for_old_content);
    void (*context_destroy)(void *context);
    void (*destroy)(void *shared);

    // The source is not empty. `facts` may borrow from the context until its next call. An error
    // of kind ERROR_RESOURCES ends the merge; any other makes the input a bad one.
    bool (*read)(void *context, struct source *source, struct input_facts *facts,
                 struct stats *stats, struct error *error);
    // These three fail only for lack of memory, which ends the merge. Neither the order of commits
    // nor that of combining may show in the result. The pool's threads may combine several pairs
    // at once. Combining leaves `from` empty, and fit for more inputs.
    bool (*commit)(void *context, uint32_t input, uint64_t weight);
    bool (*combine)(void *into, void *from);
    // For shares. The context has had all others combined into it, and takes no more inputs.
    bool (*set_aside)(void *context);
    // Of such a context: the sum of count_scale over its counts, and that applied to each.
    double (*count_total)(const void *context, double factor);
    void (*scale)(void *context, double factor);

    // Makes the result out of the one context that is left, which lasts as long as the result,
    // and that of the old content, which may be NULL. The old content is the first input.
    bool (*finish)(void *shared, void *context, void *old, const struct input *inputs, size_t count,
                   struct diagnostics *diagnostics, struct error *error);
    bool (*write)(void *shared, struct output *output, struct error *error);
    struct headline (*headline)(const void *shared);
    // The totals borrow from the result. Free them in any case.
    bool (*totals)(void *shared, struct function_totals *totals, struct error *error);
};

extern const struct family instr_family, sample_family;
