#include "analysis/diff.h"

#include "base/table.h"

struct differ {
    struct diff *diff;
    const struct function_totals *before, *after;
    size_t most_moves;
    double smallest_move; // that can still be among the largest
};

static double move_of(const struct pairing *pairing) {
    return __builtin_fabs(pairing->share_after - pairing->share_before);
}

static int compare_names(const void *a, const void *b) {
    return str_compare(pairing_name(a), pairing_name(b));
}

static int compare_moves(const void *a, const void *b) {
    return move_of(a) != move_of(b) ? COMPARE(move_of(b), move_of(a)) : compare_names(a, b);
}

static void keep_largest_moves(struct differ *differ) {
    pairing_vec *moves = &differ->diff->moves;
    vec_sort(moves, compare_moves);
    if (moves->count > differ->most_moves) {
        differ->smallest_move = move_of(&moves->items[differ->most_moves]);
        moves->count = differ->most_moves;
    }
}

static double share_of(const struct function_total *function,
                       const struct function_totals *totals) {
    return function && function->total
               ? 100 * (double)function->total / exact_sum_value(totals->total)
               : 0;
}

static bool same_hashes(const struct differ *differ, const struct pairing *pairing) {
    return pairing->before->hash_count == pairing->after->hash_count &&
           memcmp(differ->before->hashes.items + pairing->before->first_hash,
                  differ->after->hashes.items + pairing->after->first_hash,
                  pairing->before->hash_count * sizeof(uint64_t)) == 0;
}

static bool add_pairing(struct differ *differ, const struct function_total *before,
                        const struct function_total *after) {
    struct diff *diff = differ->diff;
    struct pairing pairing = {before, after, share_of(before, differ->before),
                              share_of(after, differ->after)};
    bool is_in_both = before && after;
    // All that a sparse profile shows of a function that it lacks is that it did not run.
    bool is_added = !before && !differ->before->may_be_sparse;
    bool is_removed = !after && !differ->after->may_be_sparse;
    bool may_be_in_both = !is_added && !is_removed;
    bool ran_before = before && before->is_covered, ran_after = after && after->is_covered;
    const bool applies[CHANGE_KINDS] = {
        [CHANGE_ADDED] = is_added,
        [CHANGE_REMOVED] = is_removed,
        [CHANGE_REHASHED] = is_in_both && !same_hashes(differ, &pairing),
        [CHANGE_NEWLY_COVERED] = may_be_in_both && !ran_before && ran_after,
        [CHANGE_NO_LONGER_COVERED] = may_be_in_both && ran_before && !ran_after,
        [CHANGE_NEVER_COVERED] = may_be_in_both && !is_in_both && !ran_before && !ran_after,
    };
    diff->lacked[0] += !before;
    diff->lacked[1] += !after;
    diff->changed += is_in_both && before->digest != after->digest;
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        if (applies[change] && !vec_push(&diff->changes[change], pairing))
            return false;
    if (move_of(&pairing) == 0 || move_of(&pairing) < differ->smallest_move)
        return true;
    if (diff->moves.count / 2 > differ->most_moves)
        keep_largest_moves(differ);
    return vec_push(&diff->moves, pairing);
}

static bool index_names(const struct function_totals *totals, struct table *index) {
    if (!table_reserve(index, totals->functions.count))
        return false;
    VEC_FOR (function, &totals->functions)
        table_insert(index, hash_bytes(function->name.data, function->name.size),
                     (uint32_t)(function - totals->functions.items));
    return true;
}

static bool pair_up(struct differ *differ, struct table *index, bool *is_paired) {
    const struct function_total *before = differ->before->functions.items;
    size_t count = differ->before->functions.count, expected = 0;
    VEC_FOR (function, &differ->after->functions) {
        // Profiles of one program list their functions alike, and then need no index.
        size_t found =
            expected < count && str_equal(before[expected].name, function->name) ? expected : count;
        if (found == count && !index->capacity && !index_names(differ->before, index))
            return false;
        if (found == count)
            TABLE_FOR (probe, index, hash_bytes(function->name.data, function->name.size))
                if (str_equal(before[probe.id].name, function->name))
                    found = probe.id;
        is_paired[found] = true;
        expected = found < count ? found + 1 : expected;
        if (!add_pairing(differ, found < count ? &before[found] : NULL, function))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!is_paired[i] && !add_pairing(differ, &before[i], NULL))
            return false;
    return true;
}

bool diff_make(struct diff *diff, const struct function_totals *before,
               const struct function_totals *after, size_t most_moves, struct error *error) {
    struct differ differ = {diff, before, after, .most_moves = most_moves};
    struct table index = {0};
    bool *is_paired = array_allocate_zeroed(before->functions.count + 1, sizeof *is_paired);
    bool ok = is_paired && pair_up(&differ, &index, is_paired);
    free(is_paired);
    table_free(&index);
    keep_largest_moves(&differ);
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        vec_sort(&diff->changes[change], compare_names);
    diff->kinds_differ =
        before->functions.count && after->functions.count && before->kind != after->kind;
    diff->rest_differs = before->other_digest != after->other_digest;
    return ok || fail_memory(error);
}

bool diff_is_empty(const struct diff *diff) {
    return !diff->changed && !diff->lacked[0] && !diff->lacked[1] && !diff->kinds_differ &&
           !diff->rest_differs;
}

void diff_free(struct diff *diff) {
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        vec_free(&diff->changes[change]);
    vec_free(&diff->moves);
}
