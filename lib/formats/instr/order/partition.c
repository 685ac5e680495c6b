// Splits the functions in two, swaps them between the halves for as long as that gathers each
// phase's functions on one side, and does the same to each half.
//
// The k functions of a phase that lie in a half of n cost k * log2(n / (k + 1)), which grows with
// the gaps between them. Estimates only propose a swap; it stays if the exact cost falls. So the
// search cannot oscillate and needs no random numbers, and all of it is done in integers.
#include "formats/instr/order/partition.h"

#include "base/bytes.h"

enum { SMALLEST_SPLIT = 8, SMALLEST_SHARED_SPLIT = 256, MAX_ROUNDS = 16 };

// Logarithms are multiplied by counts, so they need more bits than the costs that come of them.
enum { LOG_FRACTION_BITS = 24, LOG_PER_COST = 256 };

enum side { LEFT, RIGHT, SIDES };

// What all splits share.
struct plan {
    struct pool *pool;
    int32_t *savings; // by k: the rise in k * log2(k + 1) from k to k + 1
};

struct candidate {
    int64_t gain;
    uint32_t group;
};

struct split {
    const struct use_graph *graph;
    const int32_t *savings;
    uint32_t (*group_sizes)[SIDES], (*phase_sizes)[SIDES];
    int64_t (*gains)[SIDES]; // by phase: of moving one of its own functions off that side
    struct candidate *candidates[SIDES];
    bool weighs_all_phases; // or only the last of each trace
};

// In fixed point, a bit at a time: the C library's differs from host to host.
static int64_t fixed_log2(uint32_t number) {
    int whole = 31 - __builtin_clz(number);
    uint64_t mantissa = (uint64_t)number << (31 - whole);
    int64_t log = whole;
    for (int bit = 0; bit < LOG_FRACTION_BITS; bit++) {
        mantissa = mantissa * mantissa >> 31;
        unsigned carry = (unsigned)(mantissa >> 32);
        mantissa >>= carry;
        log = 2 * log + carry;
    }
    return log;
}

static int32_t *tabulate_savings(size_t count) {
    int32_t *savings = array_allocate(count, sizeof *savings);
    for (uint32_t k = 0; savings && k < count; k++)
        savings[k] =
            (int32_t)(((k + 1) * fixed_log2(k + 2) - k * fixed_log2(k + 1)) / LOG_PER_COST);
    return savings;
}

static int64_t phase_gain(const struct split *split, size_t phase, enum side from) {
    const uint32_t *sizes = split->phase_sizes[phase];
    int64_t gain = split->savings[sizes[!from]] - split->savings[sizes[from] - 1];
    const struct use_phase *own = &split->graph->phases.items[phase];
    return split->weighs_all_phases || phase + 1 == own->trace_end ? gain * own->weight : 0;
}

// Moves one function of a group to the other side, and returns by how much the cost fell, but for
// the terms in n, which cancel out between equal halves.
static int64_t move(struct split *split, uint32_t group, enum side from) {
    int64_t gain = 0;
    GROUP_PHASES_FOR(own, split->graph, group) {
        for (size_t phase = *own; phase < split->graph->phases.items[*own].trace_end; phase++) {
            gain += phase_gain(split, phase, from);
            split->phase_sizes[phase][from]--;
            split->phase_sizes[phase][!from]++;
        }
    }
    split->group_sizes[group][from]--;
    split->group_sizes[group][!from]++;
    return gain;
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    return a->gain != b->gain ? COMPARE(b->gain, a->gain) : COMPARE(a->group, b->group);
}

// Lists the groups on one side, the keenest to leave first.
static size_t rank_candidates(struct split *split, enum side side) {
    const struct use_graph *graph = split->graph;
    for (size_t phase = graph->phases.count; phase-- > 0;) {
        bool is_last = phase + 1 == graph->phases.items[phase].trace_end;
        int64_t own = split->phase_sizes[phase][side] ? phase_gain(split, phase, side) : 0;
        split->gains[phase][side] = own + (is_last ? 0 : split->gains[phase + 1][side]);
    }
    size_t count = 0;
    for (uint32_t group = 0; group < use_graph_groups(graph); group++) {
        if (!split->group_sizes[group][side])
            continue;
        int64_t gain = 0;
        GROUP_PHASES_FOR(phase, graph, group)
        gain += split->gains[*phase][side];
        split->candidates[side][count++] = (struct candidate){gain, group};
    }
    qsort(split->candidates[side], count, sizeof(struct candidate), compare_candidates);
    return count;
}

// Says whether it swapped anything.
static bool swap_round(struct split *split) {
    const struct candidate *left = split->candidates[LEFT], *right = split->candidates[RIGHT];
    const struct candidate *left_end = left + rank_candidates(split, LEFT);
    const struct candidate *right_end = right + rank_candidates(split, RIGHT);
    bool swapped = false;
    while (left < left_end && right < right_end && left->gain + right->gain > 0) {
        int64_t left_gain = move(split, left->group, LEFT);
        int64_t right_gain = move(split, right->group, RIGHT);
        if (left_gain + right_gain > 0) {
            swapped = true;
            left += !split->group_sizes[left->group][LEFT];
            right += !split->group_sizes[right->group][RIGHT];
            continue;
        }
        move(split, right->group, LEFT);
        move(split, left->group, RIGHT);
        // Give up on the one that fell further short of its estimate.
        if (left->gain - left_gain > right->gain - right_gain)
            left++;
        else
            right++;
    }
    return swapped;
}

static void improve(struct split *split) {
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (!swap_round(split))
            break;
}

static void count_sides(struct split *split, size_t middle) {
    const struct use_graph *graph = split->graph;
    for (size_t i = 0; i < graph->members.count; i++)
        split->group_sizes[graph->members.items[i].group][i >= middle]++;
    for (uint32_t group = 0; group < use_graph_groups(graph); group++)
        GROUP_PHASES_FOR(phase, graph, group)
    for (enum side side = 0; side < SIDES; side++)
        split->phase_sizes[*phase][side] += split->group_sizes[group][side];
    for (size_t phase = 1; phase < graph->phases.count; phase++)
        if (phase < graph->phases.items[phase - 1].trace_end)
            for (enum side side = 0; side < SIDES; side++)
                split->phase_sizes[phase][side] += split->phase_sizes[phase - 1][side];
}

// Moves each divided group to the side that has more of it, if the other keeps a third of all
// functions. Returns the size of the left side.
static size_t reunite_groups(struct split *split, size_t middle) {
    size_t count = split->graph->members.count;
    size_t totals[SIDES] = {middle, count - middle};
    for (size_t group = 0; group < use_graph_groups(split->graph); group++) {
        uint32_t *sizes = split->group_sizes[group];
        enum side from = sizes[LEFT] >= sizes[RIGHT] ? RIGHT : LEFT;
        if (totals[from] - sizes[from] <= (count - 1) / 3)
            continue;
        totals[from] -= sizes[from];
        totals[!from] += sizes[from];
        sizes[!from] += sizes[from];
        sizes[from] = 0;
    }
    return totals[LEFT];
}

// A group's first members go left, and each side keeps its order.
static bool arrange(struct split *split, struct use_member *members, size_t count, size_t middle) {
    struct use_member *arranged = array_allocate(count, sizeof *arranged);
    if (!arranged)
        return false;
    size_t next[SIDES] = {0, middle};
    for (size_t i = 0; i < count; i++) {
        uint32_t *sizes = split->group_sizes[members[i].group];
        enum side side = sizes[LEFT] ? LEFT : RIGHT;
        sizes[side]--;
        arranged[next[side]++] = members[i];
    }
    memcpy(members, arranged, count * sizeof *members);
    free(arranged);
    return true;
}

// The halves start out meeting at `middle`, which may move.
static bool bisect(const struct plan *plan, struct use_graph *graph, size_t *middle) {
    size_t count = graph->members.count, groups = use_graph_groups(graph);
    struct split split = {
        .graph = graph,
        .savings = plan->savings,
        .group_sizes = array_allocate_zeroed(groups, sizeof *split.group_sizes),
        .phase_sizes = array_allocate_zeroed(graph->phases.count, sizeof *split.phase_sizes),
        .gains = array_allocate(graph->phases.count, sizeof *split.gains),
        .candidates = {array_allocate(groups, sizeof(struct candidate)),
                       array_allocate(groups, sizeof(struct candidate))},
    };
    bool ok = split.group_sizes && split.phase_sizes && split.gains && split.candidates[LEFT] &&
              split.candidates[RIGHT];
    if (ok) {
        count_sides(&split, *middle);
        // The early phases would hold the first order in place, so whole traces have the first say.
        improve(&split);
        split.weighs_all_phases = true;
        improve(&split);
        *middle = reunite_groups(&split, *middle);
        ok = arrange(&split, graph->members.items, count, *middle);
    }
    free(split.group_sizes);
    free(split.phase_sizes);
    free(split.gains);
    free(split.candidates[LEFT]);
    free(split.candidates[RIGHT]);
    return ok;
}

struct halves {
    const struct plan *plan;
    struct use_graph *graph;
    size_t middle;
};

static bool order_graph(const struct plan *plan, struct use_graph *graph, struct error *error);

static bool order_half(void *argument, size_t side, struct error *error) {
    const struct halves *halves = argument;
    struct use_graph *whole = halves->graph, half = {0};
    size_t first = side == LEFT ? 0 : halves->middle;
    size_t count = side == LEFT ? halves->middle : whole->members.count - first;
    if (count < SMALLEST_SPLIT)
        return true;
    bool ok = (use_graph_part(&half, whole, first, count) || fail_memory(error)) &&
              order_graph(halves->plan, &half, error);
    for (size_t i = 0; ok && i < count; i++)
        whole->members.items[first + i].function = half.members.items[i].function;
    use_graph_free(&half);
    return ok;
}

static bool order_graph(const struct plan *plan, struct use_graph *graph, struct error *error) {
    size_t count = graph->members.count;
    if (count < SMALLEST_SPLIT || use_graph_groups(graph) < 2)
        return true;
    struct halves halves = {plan, graph, count / 2};
    if (!bisect(plan, graph, &halves.middle))
        return fail_memory(error);
    return pool_run(count >= SMALLEST_SHARED_SPLIT ? plan->pool : NULL, SIDES, order_half, &halves,
                    error);
}

bool partition_members(struct use_graph *graph, struct pool *pool, struct error *error) {
    struct plan plan = {pool, tabulate_savings(graph->members.count)};
    bool ok = (plan.savings || fail_memory(error)) && order_graph(&plan, graph, error);
    free(plan.savings);
    return ok;
}
