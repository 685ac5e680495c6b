// A family: profiles that can be added up with one another, in whatever format.
//
// A family has one shared state for a merge, and one context for each thread. Reading puts an input
// into the context's stage; only committing makes it count.
#pragma once

#include "io/output.h"
#include "profile/diagnostics.h"
#include "profile/function_totals.h"
#include "profile/input.h"
#include "profile/merge_request.h"
#include "profile/profile_file.h"
#include "profile/stats.h"

// The figures of a merged profile, and the form that it is written in.
struct headline {
    const struct format *format;
    uint32_t version; // 0 if the format has none
    uint64_t functions, counters, total_count, max_count;
};

struct family {
    const char *name;                    // such as "sample"
    const char *description;             // such as "a sample profile"
    const struct format *const *formats; // up to a NULL
    // Fails for a file that it cannot read, and says what that is. `read` ends with it too, since
    // the user's choice of a family can send it any file.
    bool (*refuse)(struct profile_file *file, struct error *error);

    // These two return NULL if there is no memory. The request and the family's own options, which
    // may be NULL, outlive the shared state.
    void *(*create)(const struct merge_request *request, const void *options, struct pool *pool);
    // A context for the old content of an output is one that no filter or renaming applies to.
    void *(*context_create)(void *shared, bool is_for_old_content);
    void (*context_destroy)(void *context);
    void (*destroy)(void *shared);

    // The file is not empty. `facts` may borrow from the context until its next call. An error
    // of kind ERROR_RESOURCES ends the merge; any other makes the input a bad one.
    bool (*read)(void *context, struct profile_file *file, struct input_facts *facts,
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
    // Text must not start so that `detect` takes it for another format.
    bool (*write)(void *shared, format_detector *detect, struct output *output,
                  struct error *error);
    struct headline (*headline)(const void *shared);
    // The totals borrow from the result. Free them in any case.
    bool (*totals)(void *shared, struct function_totals *totals, struct error *error);
};
