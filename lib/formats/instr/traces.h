// Temporal traces: for each run, the order in which its functions were first called.
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

enum { DEFAULT_RESERVOIR_SIZE = 100, DEFAULT_MAX_TRACE_LENGTH = 10000 };

struct trace {
    uint64_t weight;
    uint64_t *name_hashes; // owned
    size_t length;
    // For sampling: the traces with the lowest keys stay, in the order of their inputs.
    double key;
    uint32_t input, position;
};

// All zeros is an empty list.
struct traces {
    VEC(struct trace) list;
    uint64_t seen; // the number of traces of which these are a sample
};

struct trace_limits {
    uint64_t reservoir_size, max_length;
};

// Appends a trace of `length` name hashes for the caller to fill in; NULL if there is no memory.
struct trace *traces_add(struct traces *traces, uint64_t weight, size_t length);
void traces_clear(struct traces *traces);
void traces_free(struct traces *traces);

// Both move `from` into a sample of bounded size, and return false if there is no memory. The
// final sample is uniform over all traces seen, and does not depend on how inputs were grouped.
bool traces_sample_input(struct traces *sample, struct traces *from, uint32_t input,
                         const struct trace_limits *limits);
bool traces_combine(struct traces *sample, struct traces *from, const struct trace_limits *limits);
void traces_finish(struct traces *sample, const struct trace_limits *limits);
