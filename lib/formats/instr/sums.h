// One thread's totals, by the catalog's numbering. Every operation on them is associative and
// commutative, which is why the result depends neither on the threads nor on the inputs' order:
// counts add and stop at 2^64 - 1, pseudo counts take the larger, bitmaps OR. Whatever does depend
// on the whole (limits, conflicts, the order of values) is left until all is added.
#pragma once

#include "formats/instr/catalog.h"
#include "profile/input.h"

// All zeros is empty. The arrays reach only as far as something has been added.
struct instr_sums {
    struct payload totals;      // its values are in no order, and each is there once
    struct table value_index;   // over totals.values
    VEC(uint32_t) first_inputs; // by slot: the earliest input that fed it, or NO_INPUT
};

// What some runs cover.
struct reach {
    uint32_t first_slot, end_slot, slots;
    uint32_t ends[SPACES];
};

struct reach reach_of(const run_vec *runs);

// These return false if there is no memory, and then leave the sums unfit for use. The numbers are
// all but the values. Adding values uses those of the payload up, and taking leaves `from` without.
bool instr_sums_add_numbers(struct instr_sums *sums, const run_vec *runs, const struct reach *reach,
                            const struct payload *payload, uint64_t weight, uint32_t input);
bool instr_sums_add_values(struct instr_sums *sums, const run_vec *runs, struct payload *payload,
                           uint64_t weight);
void instr_sums_take_numbers(struct instr_sums *into, struct instr_sums *from);
bool instr_sums_take_values(struct instr_sums *into, struct instr_sums *from);
// `is_dropped` is by site.
bool instr_sums_drop_values(struct instr_sums *sums, const bool *is_dropped);
// After all unknown targets, old and new, were set as a reader sets them.
bool instr_sums_rank_values_again(struct instr_sums *sums);

// Makes the arrays cover the whole catalog.
bool instr_sums_cover(struct instr_sums *sums, const struct catalog *catalog);
void instr_sums_free(struct instr_sums *sums);

// What tells apart the values of one site, together with their `unknown_rank`.
static inline uint64_t value_identity(const struct value *value) {
    return value->unknown_rank ? 0 : value->value;
}

// Adds to a value's count, and notes an overflow.
static inline void value_add(struct value *into, const struct value *from, uint64_t weight) {
    uint64_t added;
    if (into->unknown_rank)
        into->largest_part =
            MAX(into->largest_part, saturating_multiply(from->largest_part, weight));
    if (__builtin_mul_overflow(from->count, weight, &added) ||
        __builtin_add_overflow(into->count, added, &into->count) || from->overflowed) {
        into->count = UINT64_MAX;
        into->overflowed = true;
    }
}
