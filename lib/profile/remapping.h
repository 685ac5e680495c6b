// New names for functions, from a file with one "old new" pair a line.
#pragma once

#include "base/error.h"
#include "base/strset.h"

struct renamed {
    struct str name;
    uint64_t name_hash, old_name_hash;
};

// All zeros is an empty remapping. Threads may share a loaded one.
struct remapping {
    struct strset old_names;
    VEC(struct renamed) new_names; // by the id of the old name
    struct table by_old_hash;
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

// The hash that a name has after renaming, given the one that it had.
static inline uint64_t remapping_of_hash(const struct remapping *remapping, uint64_t name_hash) {
    TABLE_FOR (probe, &remapping->by_old_hash, name_hash)
        if (remapping->new_names.items[probe.id].old_name_hash == name_hash)
            return remapping->new_names.items[probe.id].name_hash;
    return name_hash;
}
