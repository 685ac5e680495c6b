// One input, read and checked but not yet counted: slots and numbers, without names. An input
// reaches the sums only from here, and only whole.
#pragma once

#include "formats/instr/reader.h"
#include "profile/remapping.h"

// What the stages of all threads share.
struct instr_stage_setup {
    struct catalog *catalog;
    struct cache *cache;
    struct pool *pool;
    struct correlator *correlator;     // may be NULL
    const struct remapping *remapping; // may be NULL
};

// All zeros to start with, but for `setup`. It serves one input after another.
struct instr_stage {
    const struct instr_stage_setup *setup;
    struct instr_reader reader; // has the input's facts, traces and vtable names
    run_vec runs;
    struct payload payload; // in the order of the runs
    struct placer placer;
    VEC(struct function) renamed;
    struct buffer flaw; // what the facts point to
};

// If the reader has met a wild counter, wild_counters_drop must follow.
bool instr_stage_read(struct instr_stage *stage, struct profile_file *file, struct error *error);
void instr_stage_free(struct instr_stage *stage);
