// What can be asked of a merge of sample profiles.
#pragma once

#include "base/strset.h"
#include "profile/format.h"

// A flow-sensitive discriminator has 8 base bits, and 6 more for each pass of the code generator.
enum discriminator_pass { PASS_BASE, PASS_1, PASS_2, PASS_3, PASS_LAST };

struct discriminator_options {
    bool is_flow_sensitive; // for text and plain binary, which cannot say so themselves
    enum discriminator_pass last_pass;
};

#define DISCRIMINATOR_DEFAULTS \
    { .last_pass = PASS_LAST }

enum sample_structure { STRUCTURE_NESTED, STRUCTURE_FLAT, STRUCTURE_UNCHANGED };

// The shares of all samples, in millionths, that hot and not-cold lines make up.
enum { SAMPLE_HOT_CUTOFF = 990000, SAMPLE_COLD_CUTOFF = 999999 };

#define COUNT_FROM_SUMMARY UINT64_MAX

struct cold_options {
    bool merges, trims;
    uint64_t frames; // how many a merged context keeps; at least 1
    uint64_t cutoff; // in millionths
    uint64_t count;  // below it a context is cold; COUNT_FROM_SUMMARY: by the cutoff
};

struct sample_options {
    struct discriminator_options discriminators;
    struct cold_options cold;
    enum sample_structure structure;
    bool copies_to_base; // when nesting
    bool drops_symbols;
    struct strset symbols; // to add to the symbol list
    uint64_t size_limit;   // 0: none
    bool compresses, uses_md5, is_partial, splits, writes_vtables;

    // The family sets these for its writers.
    format_detector *detect;
    bool writes_empty_contexts; // as LLVM does from 14 on, though older releases cannot skip that
};

#define SAMPLE_DEFAULTS                                                                   \
    {                                                                                     \
        .discriminators = DISCRIMINATOR_DEFAULTS,                                         \
        .cold = {.frames = 1, .cutoff = SAMPLE_COLD_CUTOFF, .count = COUNT_FROM_SUMMARY}, \
        .structure = STRUCTURE_UNCHANGED                                                  \
    }
