// Every function that any input has mentioned, held once for all threads.
//
// Each distinct (name, hash, shape) has a slot, and with it a place in each space of sums. Slots
// and places are handed out in order of arrival, so the functions of a program that was seen before
// form a few long runs, and adding up an input is a vector add over each run. A slot says nothing
// about the result: only sums do, and a refused input never reaches them.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/table.h"
#include "formats/instr/payload.h"

#include <pthread.h>
#include <stdatomic.h>

#define NO_SLOT UINT32_MAX

struct slot {
    struct function function; // its name is the catalog's, and has a NUL after it
    uint32_t starts[SPACES];
};

// Consecutive slots, and what they cover of each space.
struct run {
    uint32_t first_slot, slots;
    uint32_t starts[SPACES], sizes[SPACES];
};

typedef VEC(struct run) run_vec;

// Appends one slot. False if there is no memory.
bool runs_add_slot(run_vec *runs, const struct slot *slot, uint32_t id);

struct catalog {
    pthread_rwlock_t lock; // guards the rest, for as long as inputs are read
    // Whether a thread is placing a batch, by its first hash. They also keep the lock, on which
    // threads spin, off the cache lines that its holder writes to.
    atomic_bool batches_in_hand[4 * CACHE_LINE];
    VEC(struct slot) slots;
    VEC(uint32_t) names;        // the first slot of each distinct name
    VEC(uint32_t) next_of_name; // by slot: another with the same name, or NO_SLOT
    uint32_t sizes[SPACES];
    struct table index;
    struct arena text; // the names that came from placers that have ended
    size_t name_bytes;
};

// What is known of the `name_hash` of functions to be placed.
enum name_hashes { NAME_HASHES_ABSENT, NAME_HASHES_CLAIMED, NAME_HASHES_RIGHT };

// One thread's scratch space for placing. All zeros to start with.
struct placer {
    uint32_t expected;  // the slot after the last one placed, which usually comes next
    size_t stated;      // how many functions the input has, if known: room for them is made at once
    struct arena names; // of the slots that this thread has added
    VEC(uint32_t) slots;
    VEC(uint32_t) missing;
    VEC(struct str) missing_names;
    VEC(uint64_t) missing_hashes;
    uint64_t exclusive_nanoseconds;  // for which it has kept other threads out
    const struct function *impostor; // after ERROR_DAMAGED: whose claimed name hash is wrong
};

void catalog_init(struct catalog *catalog);
void catalog_deinit(struct catalog *catalog);
// Frees the scratch space alone, and leaves the placer fit for use.
void placer_shrink(struct placer *placer);
// Hands its names over to the catalog.
void placer_free(struct placer *placer, struct catalog *catalog);

// Finds or adds the slot of each function, and appends them to `runs`. Thread-safe.
bool catalog_place(struct catalog *catalog, struct placer *placer, const struct function *functions,
                   size_t count, enum name_hashes name_hashes, run_vec *runs, struct error *error);

// Between these two, the slots stay where they are. Thread-safe.
const struct slot *catalog_hold_slots(struct catalog *catalog);
void catalog_release_slots(struct catalog *catalog);

// Roughly the memory that it holds. Thread-safe.
size_t catalog_bytes(struct catalog *catalog);
