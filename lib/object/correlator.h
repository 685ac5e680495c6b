// Finds the binary that a correlated profile came from, by build id.
#pragma once

#include "object/object.h"
#include "profile/diagnostics.h"

struct correlator;

// NULL if there is no memory.
struct correlator *correlator_create(void);
void correlator_destroy(struct correlator *correlator);

bool correlator_add_object(struct correlator *correlator, const char *path,
                           enum correlation correlation, struct error *error);
// Binaries are looked up there as DIRECTORY/.build-id/ab/cdef.debug when a profile needs them.
bool correlator_add_directory(struct correlator *correlator, const char *path,
                              enum correlation correlation, struct error *error);

// `build_ids` are the profile's. The binary lasts as long as the correlator, which may be NULL.
// Thread-safe.
bool correlator_find(struct correlator *correlator, struct str build_ids, uint64_t counter_bytes,
                     const struct object_file **object, struct error *error);

// Adds the complaints of every binary in use, up to `limit` for each (0: all).
void correlator_complain(struct correlator *correlator, uint64_t limit,
                         struct diagnostics *diagnostics);
void object_complain(const struct object_file *object, uint64_t limit,
                     struct diagnostics *diagnostics);
