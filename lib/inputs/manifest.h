// A training mix, in YAML:
//
//     inputs:
//       - path: browser/*.profraw    # a file, directory or glob, relative to the manifest
//         share: 60                  # or weight: N, which is 1 if no input has a share
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"

enum { MAX_MANIFEST_MIB = 64, MAX_MANIFEST_DEPTH = 8, MAX_MANIFEST_ALIASES = 1000 };

struct manifest_entry {
    const char *path;
    uint64_t weight;
    double share; // 0: none
    size_t line;
};

// All zeros is an empty one.
struct manifest {
    VEC(struct manifest_entry) entries;
    struct arena text;
};

// `name` is for errors, which give it with the line. Free the manifest whatever the result.
bool manifest_parse(struct manifest *manifest, struct str text, const char *name,
                    struct error *error);
void manifest_free(struct manifest *manifest);
