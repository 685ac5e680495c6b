// Finds the spares of files: see marks.h. Their numbers may have gaps, so it reads the directories.
#pragma once

#include "base/error.h"
#include "base/strset.h"

struct spare {
    uint32_t original;
    char *path;
};

// All zeros to start with.
struct spares {
    struct strset directories, originals; // that were read, and that have spares
    VEC(struct spare) all;
};

#define NO_SPARES UINT32_MAX

// Gives the `original` that the spares of this path have in `all`, or NO_SPARES.
bool spares_find(struct spares *spares, const char *path, uint32_t *original, struct error *error);
void spares_free(struct spares *spares);
