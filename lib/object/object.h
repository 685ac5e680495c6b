// What a binary knows about the profiles it writes. A program built with -profile-correlate writes
// only its counters: its functions are described in its own sections, or in its debug info.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

enum correlation { CORRELATE_NOTHING, CORRELATE_BINARY, CORRELATE_DEBUG_INFO };

// A function found in debug info. The strings are the binary's.
struct probe {
    struct str name;
    uint64_t name_hash, hash, counters_address, bitmap_address;
    uint32_t counters, bitmap_size; // a bitmap is described from Clang 23 on
    uint32_t line;                  // these three may be 0 or NULL
    const char *linkage_name, *file;
};

struct object_section {
    uint64_t address, size;
};

// All zeros is an empty one.
struct object_file {
    bool wants_declarations; // set it before loading, to have the probes' last three fields
    const char *path;
    struct str build_id; // empty if it has none
    struct object_section counters, bitmaps;
    struct str records, names;    // CORRELATE_BINARY: raw records, with absolute pointers
    VEC(struct probe) probes;     // CORRELATE_DEBUG_INFO
    VEC(const char *) complaints; // about functions that the debug info describes only in part
    bool lacks_units;             // some of its debug info is in .dwo files that were not found
    struct arena storage;
};

// Errors name the file. Free the binary whatever the result. Not thread-safe, since libelf is not.
bool object_load(struct object_file *object, const char *path, enum correlation correlation,
                 struct error *error);

static inline void object_free(struct object_file *object) {
    vec_free(&object->probes);
    vec_free(&object->complaints);
    arena_free(&object->storage);
}

#define UNABLE_TO_CORRELATE "unable to correlate profile: "
#define MISSING_UNITS "part of the debug info is in a .dwo file that was not found"
