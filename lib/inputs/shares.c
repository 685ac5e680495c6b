#include "inputs/shares.h"

// Far enough below the limit of a count that nothing saturates.
#define LARGEST_TOTAL 0x1p62
// Of the whole: how far rounding may move a share.
#define TOLERANCE 0.01

static size_t run_end(const struct input_list *list, size_t start, uint32_t share) {
    while (start < list->inputs.count && list->inputs.items[start].share == share)
        start++;
    return start;
}

// The merger's groups are the inputs without a share, and then each share.
bool shares_add(struct merger *merger, struct input_list *list, struct error *error) {
    struct input *inputs = list->inputs.items;
    size_t count = list->inputs.count;
    if (!list->shares.count)
        return merger_add(merger, inputs, count, error);
    bool ok = true;
    for (size_t start = 0, end; ok && start < count; start = end) {
        end = run_end(list, start, inputs[start].share);
        ok = inputs[start].share || merger_add(merger, inputs + start, end - start, error);
    }
    ok = ok && merger_set_aside(merger, error);
    // The inputs of a share stand together, and the shares in order.
    size_t start = 0;
    for (uint32_t share = 1; ok && share <= list->shares.count; share++) {
        start = run_end(list, start, 0);
        size_t end = run_end(list, start, share);
        ok = merger_add(merger, inputs + start, end - start, error) &&
             merger_set_aside(merger, error);
        start = end;
    }
    return ok;
}

// A group that is scaled.
struct part {
    double fraction;             // of the whole, that it is to have
    double total, rounded_total; // as it was read, and as it would be
};

static bool refuse(const struct share *share, const char *reason, struct error *error) {
    return fail(error, ERROR_USAGE, "%s: line %zu: %s", share->manifest, share->line, reason);
}

// `parts` has their totals, the first being that of the inputs without a share.
static bool find_fractions(const struct input_list *list, bool has_rest, struct part *parts,
                           struct error *error) {
    double sum = 0;
    for (size_t i = 0; i < list->shares.count; i++) {
        const struct share *share = &list->shares.items[i];
        sum += share->part;
        if (parts[i + 1].total == 0)
            return refuse(share, "these inputs hold no counts, so they cannot make up a share",
                          error);
        if (has_rest && sum >= 100)
            return refuse(share,
                          "beside inputs without a share, shares are percentages and must add up "
                          "to less than 100",
                          error);
    }
    if (has_rest && parts->total == 0)
        return refuse(list->shares.items,
                      "the inputs without a share hold no counts to measure this one by", error);
    double whole = has_rest ? 100 : sum;
    parts->fraction = (whole - sum) / whole;
    for (size_t i = 0; i < list->shares.count; i++)
        parts[i + 1].fraction = list->shares.items[i].part / whole;
    return true;
}

static double factor_for(const struct part *part, double whole) {
    return part->total == 0 ? 1 : whole * part->fraction / part->total;
}

static bool is_fine_enough(const struct merger *merger, struct part *parts, size_t count,
                           double whole) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += parts[i].rounded_total = merger_count_total(merger, i, factor_for(&parts[i], whole));
    for (size_t i = 0; i < count; i++) {
        double miss = parts[i].rounded_total / sum - parts[i].fraction;
        if (miss > TOLERANCE || miss < -TOLERANCE)
            return false;
    }
    return true;
}

bool shares_apply(struct merger *merger, const struct input_list *list, struct error *error) {
    if (!list->shares.count)
        return true;
    size_t count = list->shares.count + 1;
    struct part *parts = array_allocate_zeroed(count, sizeof *parts);
    if (!parts)
        return fail_memory(error);
    double whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += parts[i].total = merger_count_total(merger, i, 1);
    whole = MIN(whole, LARGEST_TOTAL);
    bool has_rest = false;
    VEC_FOR (input, &list->inputs)
        has_rest |= !input->share && !input->is_old_output;
    bool ok = find_fractions(list, has_rest, parts, error);
    while (ok && 10 * whole <= LARGEST_TOTAL && !is_fine_enough(merger, parts, count, whole))
        whole *= 10;
    for (size_t i = 0; ok && i < count; i++)
        merger_scale(merger, i, factor_for(&parts[i], whole));
    free(parts);
    return ok;
}
