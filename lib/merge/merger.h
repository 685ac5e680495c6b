// The merge driver. It splits inputs into chunks of about equal bytes, has each thread add its
// chunks to a context of its own, and combines the contexts pairwise in log-depth rounds.
#pragma once

#include "merge/options.h"

struct merger;

// NULL if there is no memory.
struct merger *merger_create(const struct merge_options *options);
void merger_destroy(struct merger *merger);
struct pool *merger_pool(const struct merger *merger);

// Lowers a default number of threads to what these inputs can keep busy. Call it before adding.
void merger_expect(struct merger *merger, const struct input *inputs, size_t count);

// Reads the inputs, adds the good ones, and sets the status of each. A bad input is no failure.
// After a failure, which is a lack of resources, the merge cannot be finished. Paths must outlive
// the merger. Several threads may add at once, but none once merger_finish has been called.
// The very first input may be an old output, which belongs to no group.
bool merger_add(struct merger *merger, struct input *inputs, size_t count, struct error *error);

// Keeps what was added since the last call apart until the finish, as a group that can be totalled
// and scaled. Groups are numbered from 0. No thread may be adding.
bool merger_set_aside(struct merger *merger, struct error *error);
// Its total count, as it would be after scaling.
double merger_count_total(const struct merger *merger, size_t group, double factor);
void merger_scale(struct merger *merger, size_t group, double factor);

bool merger_finish(struct merger *merger, struct error *error);
// Needs a finished merge. It does not commit the output.
bool merger_write(struct merger *merger, struct output *output, struct error *error);

// The rest may be asked whenever no thread is adding. Results last as long as the merger.

// All inputs so far. Findings refer to them by index.
const struct input *merger_inputs(const struct merger *merger, size_t *count);
const struct diagnostics *merger_diagnostics(const struct merger *merger);
struct stats merger_stats(const struct merger *merger);
// NULL until the merge is finished.
const struct family *merger_family(const struct merger *merger);
// The family's shared state, if the finished merge is of that family; else NULL.
void *merger_result(const struct merger *merger, const struct family *family);
