#include "merge/shares.h"

// Far enough below the limit of a count that nothing saturates.
#define LARGEST_TOTAL 0x1p62
// Rounding moves each count by half at most, so this average keeps a share right to 0.1%.
enum { FINE_ENOUGH = 500 };

// Groups are numbered as they were set aside: the exempt inputs, then each run of one share.
static size_t run_end(const struct input_list *list, size_t start) {
    size_t end = start;
    while (end < list->inputs.count &&
           list->inputs.items[end].share == list->inputs.items[start].share)
        end++;
    return end;
}

bool shares_add(struct merger *merger, struct input_list *list, size_t exempt,
                struct error *error) {
    struct input *inputs = list->inputs.items;
    if (!list->shares.count)
        return merger_add(merger, inputs, list->inputs.count, error);
    for (size_t start = 0, end = exempt;; start = end, end = run_end(list, start)) {
        if (!merger_add(merger, inputs + start, end - start, error) ||
            !merger_set_aside(merger, error))
            return false;
        if (end == list->inputs.count)
            return true;
    }
}

static bool is_whole(double factor) {
    double miss = factor - (double)(uint64_t)(factor + 0.5);
    return miss < 1e-9 && miss > -1e-9;
}

// What one unit of share is worth, when nothing else fixes that. `masses` start at share 1.
static double choose_unit(const struct input_list *list, const struct mass *masses, double sum) {
    const struct share *shares = list->shares.items;
    double unit = 0;
    for (size_t i = 0; i < list->shares.count; i++)
        unit = MAX(unit, masses[i].total / shares[i].part);
    for (bool is_coarse = true; is_coarse && unit * sum < LARGEST_TOTAL;) {
        is_coarse = false;
        for (size_t i = 0; i < list->shares.count; i++) {
            double target = unit * shares[i].part;
            is_coarse |= target < FINE_ENOUGH * (double)masses[i].nonzero &&
                         !is_whole(target / masses[i].total);
        }
        unit *= is_coarse ? 10 : 1;
    }
    return MIN(unit, LARGEST_TOTAL / sum);
}

static bool refuse(const struct share *share, const char *reason, struct error *error) {
    return fail(error, ERROR_USAGE, "%s: line %zu: %s", share->manifest, share->line, reason);
}

static bool find_unit(const struct input_list *list, const struct mass *masses, bool has_rest,
                      double *unit, struct error *error) {
    double sum = 0;
    for (size_t i = 0; i < list->shares.count; i++) {
        const struct share *share = &list->shares.items[i];
        sum += share->part;
        if (masses[i + 1].total == 0)
            return refuse(share, "these inputs hold no counts, so they cannot make up a share",
                          error);
        if (has_rest && sum >= 100)
            return refuse(share,
                          "beside inputs without a share, shares are percentages and must add up "
                          "to less than 100",
                          error);
    }
    if (has_rest && masses[0].total == 0)
        return refuse(list->shares.items,
                      "the inputs without a share hold no counts to measure this one by", error);
    *unit = has_rest ? masses[0].total / (100 - sum) : choose_unit(list, masses + 1, sum);
    return true;
}

bool shares_apply(struct merger *merger, const struct input_list *list, size_t exempt,
                  struct error *error) {
    if (!list->shares.count)
        return true;
    // By share; the first is that of the inputs without one.
    struct mass *masses = array_allocate_zeroed(list->shares.count + 1, sizeof *masses);
    if (!masses)
        return fail_memory(error);
    bool has_rest = false;
    for (size_t start = exempt, group = 1; start < list->inputs.count;
         start = run_end(list, start), group++) {
        uint32_t share = list->inputs.items[start].share;
        struct mass mass = merger_weigh(merger, group);
        masses[share].total += mass.total;
        masses[share].nonzero += mass.nonzero;
        has_rest |= !share;
    }
    double unit;
    bool ok = find_unit(list, masses, has_rest, &unit, error);
    for (size_t start = exempt, group = 1; ok && start < list->inputs.count;
         start = run_end(list, start), group++) {
        uint32_t share = list->inputs.items[start].share;
        if (share)
            merger_scale(merger, group,
                         unit * list->shares.items[share - 1].part / masses[share].total);
    }
    free(masses);
    return ok;
}
