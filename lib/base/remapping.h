// New names for functions, from a file with one "old new" pair a line.
#pragma once

#include "base/error.h"
#include "base/strset.h"

struct renamed {
    struct str name;
    uint64_t name_hash;
};

// All zeros is an empty remapping. Threads may share a loaded one.
struct remapping {
    struct strset old_names;
    VEC(struct renamed) new_names; // by the id of the old name
};

// If a name is listed twice, the first line wins. Errors name the file and line.
bool remapping_load(struct remapping *remapping, const char *path, struct error *error);
void remapping_free(struct remapping *remapping);

// NULL if the name stays as it is.
static inline const struct renamed *remapping_find(const struct remapping *remapping,
                                                   struct str name) {
    uint32_t id;
    return strset_find(&remapping->old_names, name, &id) ? &remapping->new_names.items[id] : NULL;
}
