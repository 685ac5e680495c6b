#include "instr/sums.h"

#include "base/simd.h"

// Grows a vector to `size` items, with every new byte set to `fill`.
#define extend(vec, size, fill)                                                                   \
    ((size) <= (vec)->count ||                                                                    \
     (vec_reserve(vec, (size) - (vec)->count) &&                                                  \
      (memset((vec)->items + (vec)->count, fill, ((size) - (vec)->count) * sizeof *(vec)->items), \
       (vec)->count = (size), true)))

static bool reach(struct sums *sums, size_t slots, const uint32_t ends[SPACES]) {
    return extend(&sums->first_inputs, slots, 0xff) &&
           extend(&sums->totals.counts, ends[SPACE_COUNTS], 0) &&
           extend(&sums->totals.pseudo_counts, ends[SPACE_PSEUDO_COUNTS], 0) &&
           extend(&sums->totals.bitmaps, ends[SPACE_BITMAPS], 0);
}

bool sums_cover(struct sums *sums, const struct catalog *catalog) {
    return reach(sums, catalog->slots.count, catalog->sizes);
}

SIMD_BODY void add_counts(uint64_t *restrict to, const uint64_t *restrict from, size_t count,
                          uint64_t weight, uint64_t largest_factor) {
    if (weight == 1)
        for (size_t i = 0; i < count; i++)
            to[i] += MIN(from[i], ~to[i]);
    else
        for (size_t i = 0; i < count; i++)
            to[i] += MIN(from[i] > largest_factor ? UINT64_MAX : from[i] * weight, ~to[i]);
}

// The one place where counts and bitmaps are added up. NO_INPUT leaves `first_inputs` as they are.
SIMD_BODY void add_runs_body(struct sums *sums, const struct run *runs, size_t run_count,
                             const struct payload *from, uint64_t weight, uint32_t input) {
    const struct payload *to = &sums->totals;
    uint64_t largest_factor = UINT64_MAX / weight;
    size_t done[SPACES] = {0};
    for (size_t index = 0; index < run_count; index++) {
        const struct run run = runs[index];
        if (run.sizes[SPACE_COUNTS])
            add_counts(to->counts.items + run.starts[SPACE_COUNTS],
                       from->counts.items + done[SPACE_COUNTS], run.sizes[SPACE_COUNTS], weight,
                       largest_factor);
        for (size_t i = 0; i < run.sizes[SPACE_PSEUDO_COUNTS]; i++) {
            uint64_t *total = &to->pseudo_counts.items[run.starts[SPACE_PSEUDO_COUNTS] + i];
            *total = MAX(*total, from->pseudo_counts.items[done[SPACE_PSEUDO_COUNTS] + i]);
        }
        uint8_t *restrict bits = to->bitmaps.items;
        const uint8_t *restrict new_bits = from->bitmaps.items;
        for (size_t i = 0; i < run.sizes[SPACE_BITMAPS]; i++)
            bits[run.starts[SPACE_BITMAPS] + i] |= new_bits[done[SPACE_BITMAPS] + i];
        uint32_t *first_inputs = sums->first_inputs.items;
        for (size_t slot = run.first_slot; slot < (size_t)run.first_slot + run.slots; slot++)
            first_inputs[slot] = MIN(first_inputs[slot], input);
        for (enum space space = 0; space < SPACES; space++)
            done[space] += run.sizes[space];
    }
}

SIMD_DISPATCH(static, void, add_runs,
              (struct sums * sums, const struct run *runs, size_t run_count,
               const struct payload *from, uint64_t weight, uint32_t input),
              (sums, runs, run_count, from, weight, input))

static bool reserve_values(struct sums *sums, size_t count) {
    return table_reserve(&sums->value_index, count) && vec_reserve(&sums->totals.values, count);
}

// There is room for it.
static inline void add_value(struct sums *sums, struct value value, uint64_t weight) {
    if (__builtin_mul_overflow(value.count, weight, &value.count)) {
        value.count = UINT64_MAX;
        value.overflowed = true;
    }
    value_vec *values = &sums->totals.values;
    uint64_t hash = hash_word((uint64_t)value.site << 32, value.value + value.unknown_rank);
    TABLE_FOR (probe, &sums->value_index, hash) {
        struct value *total = &values->items[probe.id];
        if (total->value == value.value && total->site == value.site &&
            total->unknown_rank == value.unknown_rank) {
            value_add(total, &value);
            return;
        }
    }
    table_insert(&sums->value_index, hash, (uint32_t)values->count);
    values->items[values->count++] = value;
}

static int compare_descending(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

// Unknown targets pair up largest with largest. Added into one, they could outrank, and so block,
// a target that the compiler can promote.
static void add_unknown_targets(struct sums *sums, uint32_t site, uint64_t weight) {
    count_vec *counts = &sums->unknown_counts;
    vec_sort(counts, compare_descending);
    for (size_t i = 0; i < counts->count; i++)
        add_value(sums,
                  (struct value){0, counts->items[i], site, .unknown_rank = (i + 1) & INT32_MAX},
                  weight);
    counts->count = 0;
}

static bool add_values(struct sums *sums, const struct run *run, const value_vec *values,
                       uint64_t weight) {
    if (!reserve_values(sums, values->count))
        return false;
    uint32_t run_site = 0; // where `run` starts in the payload's numbering
    for (size_t i = 0; i < values->count; i++) {
        struct value value = values->items[i];
        for (; value.site - run_site >= run->sizes[SPACE_SITES]; run++)
            run_site += run->sizes[SPACE_SITES];
        value.site += run->starts[SPACE_SITES] - run_site;
        if (!value.unknown_rank)
            add_value(sums, value, weight);
        else if (!vec_push(&sums->unknown_counts, value.count))
            return false;
        if (sums->unknown_counts.count &&
            (i + 1 == values->count || values->items[i + 1].site != values->items[i].site))
            add_unknown_targets(sums, value.site, weight);
    }
    return true;
}

bool sums_add(struct sums *sums, const run_vec *runs, const struct payload *payload,
              uint64_t weight, uint32_t input) {
    if (!runs->count)
        return true;
    const struct run *last = runs->items;
    VEC_FOR (run, runs)
        if (run->first_slot + run->slots > last->first_slot + last->slots)
            last = run;
    uint32_t ends[SPACES];
    for (enum space space = 0; space < SPACES; space++)
        ends[space] = last->starts[space] + last->sizes[space];
    if (!reach(sums, (size_t)last->first_slot + last->slots, ends))
        return false;
    add_runs(sums, runs->items, runs->count, payload, weight, input);
    return add_values(sums, runs->items, &payload->values, weight);
}

bool sums_combine(struct sums *into, const struct sums *from) {
    const struct payload *totals = &from->totals;
    struct run whole = {.sizes = {[SPACE_COUNTS] = (uint32_t)totals->counts.count,
                                  [SPACE_PSEUDO_COUNTS] = (uint32_t)totals->pseudo_counts.count,
                                  [SPACE_BITMAPS] = (uint32_t)totals->bitmaps.count}};
    if (!reach(into, from->first_inputs.count, whole.sizes) ||
        !reserve_values(into, totals->values.count))
        return false;
    add_runs(into, &whole, 1, totals, 1, NO_INPUT);
    uint32_t *restrict first_inputs = into->first_inputs.items;
    for (size_t slot = 0; slot < from->first_inputs.count; slot++)
        first_inputs[slot] = MIN(first_inputs[slot], from->first_inputs.items[slot]);
    VEC_FOR (value, &totals->values)
        add_value(into, *value, 1);
    return true;
}

struct mass sums_weigh(const struct sums *sums) {
    struct exact_sum total = {0};
    uint64_t nonzero = 0;
    VEC_FOR (count, &sums->totals.counts) {
        exact_sum_add(&total, *count);
        nonzero += *count != 0;
    }
    return (struct mass){exact_sum_value(total), nonzero};
}

void sums_scale(struct sums *sums, double factor) {
    VEC_FOR (count, &sums->totals.counts)
        *count = count_scale(*count, factor);
    VEC_FOR (value, &sums->totals.values)
        value->count = count_scale(value->count, factor);
}

void sums_free(struct sums *sums) {
    payload_free(&sums->totals);
    table_free(&sums->value_index);
    vec_free(&sums->first_inputs);
    vec_free(&sums->unknown_counts);
}
