#include "formats/instr/common_sums.h"

#include "base/spin.h"

// A thread's own sums may always have the first size, and may grow by so many times an input.
enum { SMALL_SUMS = 128 << 10, GROWTH_FACTOR = 2 };

void common_sums_init(struct common_sums *common) {
    *common = (struct common_sums){.lock = PTHREAD_MUTEX_INITIALIZER, .first_slot = NO_SLOT};
}

void common_sums_deinit(struct common_sums *common) {
    pthread_mutex_destroy(&common->lock);
    instr_sums_free(&common->sums);
}

void packed_sums_free(struct packed_sums *packed) {
    vec_free(&packed->runs);
    payload_free(&packed->numbers);
    vec_free(&packed->first_inputs);
}

static uint64_t bytes_of(uint64_t slots, uint64_t counts, uint64_t bitmap_bytes) {
    return slots * sizeof(uint32_t) + counts * sizeof(uint64_t) + bitmap_bytes;
}

static uint64_t bytes_of_payload(uint64_t slots, const struct payload *payload) {
    return bytes_of(slots, (uint64_t)payload->counts.count + payload->pseudo_counts.count,
                    payload->bitmaps.count);
}

static bool can_afford(const struct instr_sums *own, const struct reach *reach,
                       const struct payload *payload) {
    const uint32_t *ends = reach->ends;
    uint64_t needed =
        bytes_of(reach->end_slot, (uint64_t)ends[SPACE_COUNTS] + ends[SPACE_PSEUDO_COUNTS],
                 ends[SPACE_BITMAPS]);
    return needed <= SMALL_SUMS ||
           needed <= bytes_of_payload(own->first_inputs.count, &own->totals) +
                         GROWTH_FACTOR * bytes_of_payload(reach->slots, payload);
}

static void widen(struct common_sums *common, uint32_t first_slot, uint32_t end_slot) {
    common->first_slot = MIN(common->first_slot, first_slot);
    common->end_slot = MAX(common->end_slot, end_slot);
}

bool common_sums_add(struct common_sums *common, struct instr_sums *own, const run_vec *runs,
                     const struct payload *payload, uint64_t weight, uint32_t input) {
    struct reach reach = reach_of(runs);
    if (!common || can_afford(own, &reach, payload))
        return instr_sums_add_numbers(own, runs, &reach, payload, weight, input);
    spin_lock(&common->lock);
    widen(common, reach.first_slot, reach.end_slot);
    bool ok = instr_sums_add_numbers(&common->sums, runs, &reach, payload, weight, input);
    pthread_mutex_unlock(&common->lock);
    return ok;
}

// Appends a stretch of one vector to another, and leaves zeros in its place.
#define move_out(to, from, start, size)                           \
    (!(size) || (vec_append(to, (from)->items + (start), size) && \
                 memset((from)->items + (start), 0, (size) * sizeof *(from)->items)))

bool common_sums_pack(struct common_sums *common, struct instr_sums *own,
                      const struct catalog *catalog, struct packed_sums *packed) {
    if (own->first_inputs.count)
        widen(common, 0, (uint32_t)own->first_inputs.count);
    instr_sums_take_numbers(&common->sums, own);
    uint32_t *first_inputs = common->sums.first_inputs.items;
    for (uint32_t id = common->first_slot; id < common->end_slot; id++) {
        if (first_inputs[id] == NO_INPUT)
            continue;
        if (!runs_add_slot(&packed->runs, &catalog->slots.items[id], id) ||
            !vec_push(&packed->first_inputs, first_inputs[id]))
            return false;
        first_inputs[id] = NO_INPUT;
    }
    common->first_slot = NO_SLOT;
    common->end_slot = 0;
    struct payload *from = &common->sums.totals, *to = &packed->numbers;
    VEC_FOR (run, &packed->runs) {
        const uint32_t *starts = run->starts, *sizes = run->sizes;
        if (!move_out(&to->counts, &from->counts, starts[SPACE_COUNTS], sizes[SPACE_COUNTS]) ||
            !move_out(&to->pseudo_counts, &from->pseudo_counts, starts[SPACE_PSEUDO_COUNTS],
                      sizes[SPACE_PSEUDO_COUNTS]) ||
            !move_out(&to->bitmaps, &from->bitmaps, starts[SPACE_BITMAPS], sizes[SPACE_BITMAPS]))
            return false;
    }
    return true;
}

bool common_sums_unpack(struct common_sums *common, struct packed_sums *packed) {
    if (!packed->runs.count)
        return true;
    struct reach reach = reach_of(&packed->runs);
    spin_lock(&common->lock);
    widen(common, reach.first_slot, reach.end_slot);
    bool ok =
        instr_sums_add_numbers(&common->sums, &packed->runs, &reach, &packed->numbers, 1, NO_INPUT);
    uint32_t *first_inputs = common->sums.first_inputs.items;
    const uint32_t *input = packed->first_inputs.items;
    VEC_FOR (run, &packed->runs)
        for (uint32_t id = run->first_slot; ok && id < run->first_slot + run->slots; id++, input++)
            first_inputs[id] = MIN(first_inputs[id], *input);
    pthread_mutex_unlock(&common->lock);
    packed_sums_free(packed);
    return ok;
}
