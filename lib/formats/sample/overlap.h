// How alike two sample profiles are, by llvm-profdata's measures. Only the samples of lines count.
#pragma once

#include "formats/sample/profile.h"

enum { BASE, TEST, SIDES };

// For each side, how much there is and how much the other lacks.
struct sample_match {
    uint64_t samples[SIDES], unique[SIDES];
    uint64_t least, most; // the sums of the smaller, and of the larger, count of each line
    double similarity;    // from 0 to 1: how alike the samples are spread, whatever their scale
};

// Things of one sort on each side, and on both.
struct sample_census {
    uint64_t sides[SIDES], shared;
};

static inline uint64_t census_union(const struct sample_census *census) {
    return census->sides[BASE] + census->sides[TEST] - census->shared;
}

struct function_match {
    const struct sample_function *function; // in the test profile
    struct sample_match match;
    uint64_t largest; // count in the test profile
    bool is_shared;
};

// All zeros to start with. Free `details` at the end.
struct sample_overlap {
    struct sample_match program;
    struct sample_census functions, hot_functions, hot_lines;
    VEC(struct function_match) details; // of each test function, by descending samples in the base
};

// A line is hot from `hot_counts` up. The profiles must share their pool of names. Returns false if
// there is no memory.
bool sample_overlap_measure(const struct sample_profile *const profiles[SIDES],
                            const uint64_t hot_counts[SIDES], struct sample_overlap *overlap);

static inline double share_of(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}
