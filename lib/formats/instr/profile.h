// A merged instrumentation profile, ready to be written or examined.
#pragma once

#include "base/pool.h"
#include "formats/instr/context.h"
#include "profile/diagnostics.h"

// It borrows from the catalog and the context that it was made of, and ends with them.
struct instr_profile {
    uint64_t flags;
    const struct slot *slots;
    // The first record of each name, in no particular order. Its others follow through
    // `next_of_name`, by ascending hash.
    const uint32_t *names, *next_of_name;
    size_t name_count;
    const struct payload *totals;
    uint32_t *value_starts, *value_counts; // in totals->values, by a function's first site
    const struct strset *build_ids, *vtable_names;
    const struct traces *traces;

    struct digest_tally digests; // also of the records that are left out as sparse
    // About the records that are written.
    bool has_bitmaps, has_vtable_sites;
};

struct sparseness {
    bool is_sparse;        // leave out functions that never ran
    uint32_t spared_input; // but none that this input has, if it is the first; or NO_INPUT
};

// Settles everything that depends on all inputs together. It rearranges the catalog and the
// context, which can take no more inputs. Free the profile whatever the result.
bool instr_profile_finish(struct instr_profile *profile, struct catalog *catalog,
                          struct instr_context *context, struct sparseness sparseness,
                          struct pool *pool, struct diagnostics *diagnostics, struct error *error);
void instr_profile_free(struct instr_profile *profile);

static inline struct record instr_profile_record(const struct instr_profile *profile, uint32_t id) {
    const struct slot *slot = &profile->slots[id];
    struct record record = payload_record(profile->totals, &slot->function, slot->starts);
    uint32_t site = record.first_site;
    size_t count = shape_sites(&slot->function.shape) ? profile->value_counts[site] : 0;
    // Built in one piece: a record that is changed and then copied stalls on store forwarding.
    return (struct record){
        record.function, record.counts,
        record.bitmap,   count ? profile->totals->values.items + profile->value_starts[site] : NULL,
        count,           site};
}

// For visiting records out of order: the first some steps before the second.
PREFETCHER instr_profile_prefetch_slot(const struct instr_profile *profile, uint32_t id) {
    __builtin_prefetch(&profile->slots[id]);
    __builtin_prefetch(&profile->slots[id].starts[SPACES - 1]);
    __builtin_prefetch(&profile->next_of_name[id]);
}

PREFETCHER instr_profile_prefetch_content(const struct instr_profile *profile, uint32_t id) {
    const struct slot *slot = &profile->slots[id];
    for (size_t line = 0; line < 4; line++)
        __builtin_prefetch(slot->function.name + MIN(64 * line, slot->function.name_size));
    __builtin_prefetch(payload_record(profile->totals, &slot->function, slot->starts).counts);
}

// Visits the ids of the records of the name whose first is `first`.
#define NAME_RECORDS_FOR(id, profile, first) \
    for (uint32_t id = (first); id != NO_SLOT; id = (profile)->next_of_name[id])

// How many names one task of a parallel loop takes.
enum { NAMES_PER_TASK = 4096 };

static inline size_t name_tasks(size_t name_count) {
    return (name_count + NAMES_PER_TASK - 1) / NAMES_PER_TASK;
}

static inline size_t name_task_end(size_t task, size_t name_count) {
    return MIN((task + 1) * NAMES_PER_TASK, name_count);
}
