// How alike two instrumentation profiles are. Each count is taken as a share of its profile's
// total, and the overlap is the sum, over the counters that both have, of the smaller share.
#pragma once

#include "base/pool.h"
#include "formats/instr/record.h"
#include "profile/profile_file.h"

// Counters are measured apart from values, and each kind of value apart from the others.
enum { MEASURE_EDGES, MEASURE_FIRST_VALUES, MEASURES = MEASURE_FIRST_VALUES + VALUE_KINDS };

struct overlap_measure {
    uint64_t base_sum, test_sum; // they saturate
    double overlap;              // from 0 to 1
    double mismatched, unique;   // the shares of `test_sum` in such functions
};

struct overlap {
    struct overlap_measure measures[MEASURES];
    // The test profile's records: in both profiles, there with another hash or shape, or not there.
    uint64_t shared, mismatched, unique;
    uint64_t of_other_pass; // how many of those are of the pass that was not asked for
};

struct overlap_request {
    const char *base_path, *test_path; // for errors
    struct profile_file *base, *test;
    bool context_sensitive; // which pass of an IR profile to compare
    // As llvm-profdata does: compare the other pass's records too, though the totals lack them.
    bool includes_other_pass;

    // `on_function` gets the MEASURES of each shared function that ran in the test profile and has
    // `name_part` in its name or a count there of at least `cutoff`, in that profile's order.
    struct str name_part; // empty: in no name
    uint64_t cutoff;
    void (*on_function)(void *argument, const struct function *function,
                        const struct overlap_measure *measures);
    void *argument;
};

// Errors name the file.
bool overlap_measure(const struct overlap_request *request, struct pool *pool,
                     struct overlap *result, struct error *error);
