#include "formats/instr/sums.h"

#include "base/simd.h"

// Grows a vector to `size` items, with every new byte set to `fill`.
#define extend(vec, size, fill)                                                                   \
    ((size) <= (vec)->count ||                                                                    \
     (vec_reserve(vec, (size) - (vec)->count) &&                                                  \
      (memset((vec)->items + (vec)->count, fill, ((size) - (vec)->count) * sizeof *(vec)->items), \
       (vec)->count = (size), true)))

static bool grow(struct instr_sums *sums, size_t slots, const uint32_t ends[SPACES]) {
    return extend(&sums->first_inputs, slots, 0xff) &&
           extend(&sums->totals.counts, ends[SPACE_COUNTS], 0) &&
           extend(&sums->totals.pseudo_counts, ends[SPACE_PSEUDO_COUNTS], 0) &&
           extend(&sums->totals.bitmaps, ends[SPACE_BITMAPS], 0);
}

bool instr_sums_cover(struct instr_sums *sums, const struct catalog *catalog) {
    return grow(sums, catalog->slots.count, catalog->sizes);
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
SIMD_BODY void add_runs_body(struct instr_sums *sums, const struct run *runs, size_t run_count,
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
              (struct instr_sums * sums, const struct run *runs, size_t run_count,
               const struct payload *from, uint64_t weight, uint32_t input),
              (sums, runs, run_count, from, weight, input))

static inline uint64_t value_hash(const struct value *value) {
    return hash_word((uint64_t)value->site << 32, value_identity(value) + value->unknown_rank);
}

// The sites are in the catalog's numbering.
static bool add_values(struct instr_sums *sums, const value_vec *from, uint64_t weight) {
    enum { PREFETCH_DISTANCE = 16 };
    value_vec *totals = &sums->totals.values;
    if (!table_reserve(&sums->value_index, from->count) || !vec_reserve(totals, from->count))
        return false;
    for (size_t i = 0; i < from->count; i++) {
        const struct value *value = &from->items[i];
        if (i + PREFETCH_DISTANCE < from->count)
            table_prefetch(&sums->value_index, value_hash(value + PREFETCH_DISTANCE));
        struct value *total = NULL;
        TABLE_FOR (probe, &sums->value_index, value_hash(value)) {
            struct value *candidate = &totals->items[probe.id];
            if (value_identity(candidate) == value_identity(value) &&
                candidate->site == value->site && candidate->unknown_rank == value->unknown_rank) {
                total = candidate;
                break;
            }
        }
        if (!total) {
            table_insert(&sums->value_index, value_hash(value), (uint32_t)totals->count);
            total = &totals->items[totals->count++];
            *total = *value;
            total->count = 0;
        }
        value_add(total, value, weight);
    }
    return true;
}

// Within one site: the unknown targets last, and the largest of them first.
static int compare_unknown(const void *left, const void *right) {
    const struct value *a = left, *b = right;
    return a->unknown_rank != b->unknown_rank ? COMPARE(a->unknown_rank, b->unknown_rank)
                                              : COMPARE(b->count, a->count);
}

// Unknown targets pair up largest with largest. Added into one, they could outrank, and so block,
// a target that the compiler can promote. The site's first is at `first`, and this returns its end.
static struct value *rank_unknown_targets(struct value *first, const struct value *limit) {
    size_t unknown = 0;
    struct value *end = first;
    for (; end < limit && end->site == first->site; end++) {
        unknown += end->unknown_rank;
        if (end->unknown_rank)
            end->largest_part = end->count;
    }
    if (unknown > 1)
        qsort(first, (size_t)(end - first), sizeof *first, compare_unknown);
    for (size_t rank = unknown; rank > 1; rank--)
        (end - 1 - (unknown - rank))->unknown_rank = rank & INT32_MAX;
    return end;
}

static void renumber_values(value_vec *values, const struct run *run) {
    const struct value *ranked_until = values->items;
    uint32_t run_site = 0; // where `run` starts in the payload's numbering
    VEC_FOR (value, values) {
        if (value->unknown_rank && value >= ranked_until)
            ranked_until = rank_unknown_targets(value, values->items + values->count);
        for (; value->site - run_site >= run->sizes[SPACE_SITES]; run++)
            run_site += run->sizes[SPACE_SITES];
        value->site += run->starts[SPACE_SITES] - run_site;
    }
}

struct reach reach_of(const run_vec *runs) {
    struct reach reach = {.first_slot = NO_SLOT};
    const struct run *last = NULL;
    VEC_FOR (run, runs) {
        reach.first_slot = MIN(reach.first_slot, run->first_slot);
        reach.slots += run->slots;
        if (run->first_slot + run->slots > reach.end_slot) {
            reach.end_slot = run->first_slot + run->slots;
            last = run;
        }
    }
    for (enum space space = 0; last && space < SPACES; space++)
        reach.ends[space] = last->starts[space] + last->sizes[space];
    return reach;
}

bool instr_sums_add_numbers(struct instr_sums *sums, const run_vec *runs, const struct reach *reach,
                            const struct payload *payload, uint64_t weight, uint32_t input) {
    if (!grow(sums, reach->end_slot, reach->ends))
        return false;
    add_runs(sums, runs->items, runs->count, payload, weight, input);
    return true;
}

bool instr_sums_add_values(struct instr_sums *sums, const run_vec *runs, struct payload *payload,
                           uint64_t weight) {
    renumber_values(&payload->values, runs->items);
    return add_values(sums, &payload->values, weight);
}

// Leaves the sums without values.
static value_vec remove_values(struct instr_sums *sums) {
    value_vec values = sums->totals.values;
    sums->totals.values = (value_vec){0};
    table_free(&sums->value_index);
    return values;
}

static bool add_and_free(struct instr_sums *sums, value_vec values) {
    bool ok = add_values(sums, &values, 1);
    vec_free(&values);
    return ok;
}

#define swap(a, b)                   \
    do {                             \
        __typeof__(a) swapped = (a); \
        (a) = (b);                   \
        (b) = swapped;               \
    } while (0)

// Both add the smaller to the larger, which then need not grow.

void instr_sums_take_numbers(struct instr_sums *into, struct instr_sums *from) {
    struct payload *totals = &from->totals;
    if (into->first_inputs.count < from->first_inputs.count) {
        swap(into->first_inputs, from->first_inputs);
        swap(into->totals.counts, totals->counts);
        swap(into->totals.pseudo_counts, totals->pseudo_counts);
        swap(into->totals.bitmaps, totals->bitmaps);
    }
    struct run whole = {.sizes = {[SPACE_COUNTS] = (uint32_t)totals->counts.count,
                                  [SPACE_PSEUDO_COUNTS] = (uint32_t)totals->pseudo_counts.count,
                                  [SPACE_BITMAPS] = (uint32_t)totals->bitmaps.count}};
    add_runs(into, &whole, 1, totals, 1, NO_INPUT);
    uint32_t *restrict first_inputs = into->first_inputs.items;
    for (size_t slot = 0; slot < from->first_inputs.count; slot++)
        first_inputs[slot] = MIN(first_inputs[slot], from->first_inputs.items[slot]);
    vec_free(&from->first_inputs);
    vec_free(&totals->counts);
    vec_free(&totals->pseudo_counts);
    vec_free(&totals->bitmaps);
}

bool instr_sums_take_values(struct instr_sums *into, struct instr_sums *from) {
    if (into->totals.values.count < from->totals.values.count) {
        swap(into->totals.values, from->totals.values);
        swap(into->value_index, from->value_index);
    }
    return add_and_free(into, remove_values(from));
}

bool instr_sums_drop_values(struct instr_sums *sums, const bool *is_dropped) {
    value_vec values = remove_values(sums);
    size_t kept = 0;
    VEC_FOR (value, &values)
        if (!is_dropped[value->site])
            values.items[kept++] = *value;
    values.count = kept;
    return add_and_free(sums, values);
}

static int compare_sites(const void *a, const void *b) {
    return COMPARE(((const struct value *)a)->site, ((const struct value *)b)->site);
}

bool instr_sums_rank_values_again(struct instr_sums *sums) {
    value_vec values = remove_values(sums);
    vec_sort(&values, compare_sites);
    const struct value *ranked_until = values.items;
    VEC_FOR (value, &values)
        if (value->unknown_rank && value >= ranked_until)
            ranked_until = rank_unknown_targets(value, values.items + values.count);
    return add_and_free(sums, values);
}

void instr_sums_free(struct instr_sums *sums) {
    payload_free(&sums->totals);
    table_free(&sums->value_index);
    vec_free(&sums->first_inputs);
}
