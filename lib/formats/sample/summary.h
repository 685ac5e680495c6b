// The totals that head a binary sample profile, from which compilers learn what is hot.
#pragma once

#include "formats/sample/options.h"
#include "formats/sample/sums.h"
#include "profile/histogram.h"

// All zeros is empty. Free its rows at the end.
struct sample_summary {
    uint64_t total; // of all lines, modulo 2^64
    uint64_t max_count, max_head, lines, functions;
    VEC(struct cutoff_row) rows;
};

// For settled functions. The contexts of one function count together, as a compiler will see them.
// Returns false if there is no memory.
bool sample_summarize(const struct sample_function *functions, size_t count,
                      const uint32_t *cutoffs, size_t cutoff_count, struct name_pool *names,
                      struct pool *pool, struct sample_summary *summary);

// The least count among the lines that make up a share of all samples, by the first row that
// reaches it or else the last. No line is needed for a share of 0, which gives UINT64_MAX.
uint64_t sample_summary_threshold(const struct sample_summary *summary, uint64_t cutoff);
