#include "formats/instr/site_order.h"

#include "formats/instr/sums.h"

// LLVM promotes a target that has this share of the calls which are left.
#define PROMOTED_SHARE 0.3

static int compare_identities(const void *left, const void *right) {
    const struct value *a = left, *b = right;
    int order = COMPARE(a->unknown_rank, b->unknown_rank);
    return order ? order : COMPARE(value_identity(a), value_identity(b));
}

static int compare_counts(const void *left, const void *right) {
    const struct value *a = left, *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : compare_identities(a, b);
}

// The count of the last target that would be promoted under the kindest pairing of unknown ones, or
// UINT64_MAX. The values are in order.
static uint64_t last_promotable_count(const struct value *values, size_t count) {
    uint64_t left = 0, unknown_calls = 0, unknown = 0, largest_part = 0, last = UINT64_MAX;
    for (const struct value *value = values; value < values + count; value++) {
        left = saturating_add(left, value->count);
        if (value->unknown_rank) {
            unknown_calls = saturating_add(unknown_calls, value->count);
            unknown++;
            largest_part = MAX(largest_part, value->largest_part);
        }
    }
    if (unknown < 2 || left == UINT64_MAX)
        return last;
    for (const struct value *value = values; value < values + count; value++) {
        if (value->unknown_rank)
            continue;
        if ((double)value->count < PROMOTED_SHARE * (double)left || value->count < largest_part ||
            saturating_multiply(value->count, unknown) < unknown_calls)
            break;
        last = value->count;
        left -= last;
    }
    return last;
}

// Pairing the unknown targets of several inputs is a guess, which must not cost a promotion. So
// what they have above that target's count goes to the smaller ones. Says whether any did.
static bool level_unknown_targets(struct value *values, size_t count) {
    uint64_t most = last_promotable_count(values, count), excess = 0;
    bool has_changed = false;
    for (struct value *value = values; most < UINT64_MAX && value < values + count; value++) {
        if (!value->unknown_rank)
            continue;
        excess += value->count;
        value->count = MIN(excess, most);
        excess -= value->count;
        has_changed |= excess > 0;
    }
    return has_changed;
}

size_t site_settle(struct value *values, size_t count, bool *overflowed) {
    if (count > 1)
        qsort(values, count, sizeof *values, compare_identities);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct && compare_identities(&values[distinct - 1], &values[i]) == 0)
            value_add(&values[distinct - 1], &values[i], 1);
        else
            values[distinct++] = values[i];
        *overflowed |= values[distinct - 1].overflowed;
    }
    if (distinct > 1)
        qsort(values, distinct, sizeof *values, compare_counts);
    if (distinct > 2 && level_unknown_targets(values, distinct))
        qsort(values, distinct, sizeof *values, compare_counts);
    for (size_t i = 0; i < distinct; i++)
        values[i].value = value_identity(&values[i]);
    return MIN(distinct, MAX_SITE_VALUES);
}
