// What front-end function hashes tell about the Clang that made them.
//
// A small function's hash packs up to ten codes. A larger one gets a digest, whose top four bits
// Clang 22 clears: it is "short". So is one in 16 of an older Clang's, and one in 16 of rustc's
// hashes, which all look like digests and say nothing about Clang.
#pragma once

#include "formats/instr/payload.h"
#include "formats/instr/traits.h"

#define SHORT_DIGEST_MASK (UINT64_MAX >> 4)

enum hash_sort { HASH_PACKED, HASH_SHORT_DIGEST, HASH_LONG_DIGEST, HASH_OF_RUST };

enum hash_sort hash_sort_of(const struct function *function);

// At least the chance that this many, or more, of an older Clang's distinct digests are short.
double chance_of_short_digests(size_t short_ones, size_t long_ones);

enum { ENOUGH_DIGESTS = 16 };

// Distinct digests, until there are enough.
struct digest_examples {
    unsigned count;
    uint64_t items[ENOUGH_DIGESTS];
};

// The digests of one binary, or of one text profile. All zeros is an empty one.
struct digest_census {
    count_vec short_ones, long_ones;
    struct digest_group {
        size_t first_short, first_long;
        bool has_rust, has_clang, has_older_clang;
    } group; // the functions since the last one ended
    // Short digests in a row show a part from Clang 22, however many long ones the rest has.
    struct digest_examples row;
    size_t rows_ended, longest_row;
    struct clang_evidence evidence;
    bool failed;
};

void digest_census_add(struct digest_census *census, const struct function *function);
// Ends a group of functions. An object file has one compiler; any other group may have several.
void digest_census_end_group(struct digest_census *census, bool is_object_file);
// Leaves the census empty. False if there is no memory.
bool digest_census_finish(struct digest_census *census, struct clang_evidence *evidence);
void digest_census_free(struct digest_census *census);

// The digests of a merged profile. All zeros is an empty one.
struct digest_tally {
    size_t long_ones, long_ones_of_clang; // the second leaves out what may be Rust's
    struct digest_examples short_ones;
    bool has_packed_hash, has_rust;
    bool has_twins; // a function has one digest both long and short
};

void digest_tally_add(struct digest_tally *tally, const struct function *function);
void digest_tally_absorb(struct digest_tally *into, const struct digest_tally *from);
