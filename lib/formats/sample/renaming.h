// New names for the symbols of a profile: from a remapping file, or to and from their MD5 hashes.
#pragma once

#include "formats/sample/sums.h"
#include "profile/remapping.h"

struct renaming {
    struct name_pool *names;
    name_list used;                       // the symbols of the profile
    const struct sample_name **new_names; // by the id of the old; NULL if it stays
    size_t limit;                         // above the ids in use
    bool changes_something;
    VEC(struct sample_frame) frames;
};

// All fail only for lack of memory. Free the renaming whatever the result.
bool renaming_init(struct renaming *renaming, const struct sample_sums *sums,
                   struct name_pool *names, struct pool *pool);
void renaming_deinit(struct renaming *renaming);

// Each of these is a plan. It may be given NULL, unless it says what it takes.
typedef bool renaming_plan(struct renaming *renaming, const void *argument);
// Takes a struct remapping. It also renames the hashes of its old names.
bool renaming_remap(struct renaming *renaming, const void *remapping);
// Hashes give way to symbols that the profile also has in full.
bool renaming_unhash(struct renaming *renaming, const void *unused);
bool renaming_hash(struct renaming *renaming, const void *unused);

// Stages all functions under their new names.
bool renaming_stage(struct renaming *renaming, const struct sample_sums *sums,
                    struct sample_stage *stage);
