// Sums are arrays over the whole catalog. A thread or a share that reads only a small part of it
// must not pay for all, so such inputs go into one set of arrays that all threads have in common.
#pragma once

#include "formats/instr/sums.h"

struct common_sums {
    pthread_mutex_t lock;   // guards the rest
    struct instr_sums sums; // without values, which take only the room that they need anywhere
    uint32_t first_slot, end_slot; // no input has fed a slot outside these
};

// The counters and bitmaps of the slots that were fed, without the gaps. All zeros is empty.
struct packed_sums {
    run_vec runs;
    struct payload numbers;
    VEC(uint32_t) first_inputs;
};

void common_sums_init(struct common_sums *common);
void common_sums_deinit(struct common_sums *common);
void packed_sums_free(struct packed_sums *packed);

// The rest return false if there is no memory.

// Like instr_sums_add_numbers, to a thread's `own` sums if they need not grow much for it, or if
// `common` is NULL.
bool common_sums_add(struct common_sums *common, struct instr_sums *own, const run_vec *runs,
                     const struct payload *payload, uint64_t weight, uint32_t input);
// Moves the numbers of both sums into `packed`. No thread may be reading inputs.
bool common_sums_pack(struct common_sums *common, struct instr_sums *own,
                      const struct catalog *catalog, struct packed_sums *packed);
// Leaves `packed` empty.
bool common_sums_unpack(struct common_sums *common, struct packed_sums *packed);
