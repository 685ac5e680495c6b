#include "formats/sample/tree_sum.h"

#include "profile/input.h"

static uint64_t checksum_of(const struct sample_node *node) {
    return node->name ? node->name->checksum : 0;
}

// Which of the next nodes of two trees comes first in their sum. The deeper one belongs to a
// subtree that the other tree has already left, or never had.
static inline int compare_next(const struct sample_node *a, const struct sample_node *b) {
    if (a->depth != b->depth)
        return COMPARE(b->depth, a->depth);
    int order = node_compare(a, b);
    return order || a->name == b->name ? order : COMPARE(checksum_of(a), checksum_of(b));
}

static inline void add_node(struct sample_node *sum, const struct sample_node *node,
                            bool *overflowed) {
    if (__builtin_add_overflow(sum->count, node->count, &sum->count)) {
        sum->count = UINT64_MAX;
        *overflowed = true;
    }
    sum->attributes |= node->attributes;
}

static struct sample_node *copy_nodes(struct sample_node *to, const struct sample_node *from,
                                      size_t count) {
    if (count)
        memcpy(to, from, count * sizeof *from);
    return to + count;
}

bool tree_add(struct sample_tree *sum, const struct sample_tree *added, bool *overflowed) {
    const struct sample_node *nodes = added->nodes;
    size_t count = added->count;
    // In place for as long as the sum has every node, which after a few inputs is to the end.
    size_t at = 0, next = 0;
    for (int order; at < sum->count && next < count &&
                    (order = compare_next(&sum->nodes[at], &nodes[next])) <= 0;
         at++)
        if (!order)
            add_node(&sum->nodes[at], &nodes[next++], overflowed);
    if (next == count)
        return true;

    uint64_t most = (uint64_t)sum->count + (count - next);
    struct sample_node *grown =
        most < UINT32_MAX ? array_allocate((size_t)most, sizeof *grown) : NULL;
    if (!grown)
        return false;
    sum->is_settled = !sum->count && added->is_settled;
    struct sample_node *out = copy_nodes(grown, sum->nodes, at);
    for (; at < sum->count && next < count; out++) {
        int order = compare_next(&sum->nodes[at], &nodes[next]);
        *out = order <= 0 ? sum->nodes[at++] : nodes[next++];
        if (!order)
            add_node(out, &nodes[next++], overflowed);
    }
    if (at < sum->count)
        out = copy_nodes(out, sum->nodes + at, sum->count - at);
    sum->count = (size_t)(copy_nodes(out, nodes + next, count - next) - grown);
    free(sum->nodes);
    struct sample_node *trimmed =
        sum->count < most ? realloc(grown, MAX(sum->count, 1) * sizeof *grown) : NULL;
    sum->nodes = trimmed ? trimmed : grown;
    return true;
}

static bool is_dwarfed(const struct sample_tree *part, const struct sample_tree *sum) {
    enum { SMALLEST_WORTH_SPARING = 256, RATIO = 16 };
    return sum->count > SMALLEST_WORTH_SPARING && sum->count / RATIO > part->count;
}

bool tree_add_soon(struct sample_tree *sum, const struct sample_tree *added, bool *overflowed) {
    if (!is_dwarfed(added, sum))
        return tree_add(sum, added, overflowed);
    if (!sum->backlog && !(sum->backlog = calloc(1, sizeof *sum->backlog)))
        return false;
    return tree_add_soon(sum->backlog, added, overflowed) &&
           (is_dwarfed(sum->backlog, sum) || tree_catch_up(sum, overflowed));
}

static void drop_backlog(struct sample_tree *tree) {
    if (tree->backlog)
        tree_free(tree->backlog);
    free(tree->backlog);
    tree->backlog = NULL;
}

bool tree_catch_up(struct sample_tree *sum, bool *overflowed) {
    bool ok = !sum->backlog ||
              (tree_catch_up(sum->backlog, overflowed) && tree_add(sum, sum->backlog, overflowed));
    drop_backlog(sum);
    return ok;
}

void tree_free(struct sample_tree *tree) {
    drop_backlog(tree);
    free(tree->nodes);
    *tree = (struct sample_tree){0};
}

static int compare_descending(const void *a, const void *b) {
    return compare_next(*(const struct sample_node *const *)b,
                        *(const struct sample_node *const *)a);
}

// Arranges the top of the stack, from `start` on, so that the smallest node comes off first.
static void arrange(node_list *stack, size_t start) {
    size_t count = stack->count - start;
    if (count < 2)
        return;
    const struct sample_node **items = stack->items + start;
    for (size_t low = 0, high = count - 1; low < high; low++, high--) {
        const struct sample_node *swapped = items[low];
        items[low] = items[high];
        items[high] = swapped;
    }
    for (size_t i = 1; i < count; i++) {
        if (compare_descending(&items[i - 1], &items[i]) > 0) {
            qsort(items, count, sizeof *items, compare_descending);
            return;
        }
    }
}

// `rivals` are at one place, by descending checksum.
static const struct sample_name *choose_name(const struct sample_node *const *rivals,
                                             size_t count) {
    const struct sample_name *winner = rivals[0]->name;
    uint64_t most = 0, total = 0;
    for (size_t i = 0; i < count && checksum_of(rivals[i]); i++) {
        total = i && rivals[i]->name == rivals[i - 1]->name ? total : 0;
        total = saturating_add(total, rivals[i]->count);
        if (total > most) {
            most = total;
            winner = rivals[i]->name;
        }
    }
    return winner;
}

// Replaces the equal nodes on top of the stack with their children, and writes their sum.
static bool tidy_next(struct tidier *tidier) {
    node_list *stack = &tidier->pending;
    size_t end = stack->count, start = end - 1;
    const struct sample_node *top = stack->items[start];
    while (start && stack->items[start - 1]->depth == top->depth &&
           node_compare(stack->items[start - 1], top) == 0)
        start--;
    struct sample_node sum = {top->location, .name = choose_name(stack->items + start, end - start),
                              .depth = top->depth, .kind = top->kind};
    for (size_t i = start; i < end; i++) {
        const struct sample_node *node = stack->items[i];
        if (node->name != sum.name && checksum_of(node)) {
            uint32_t input = node->name->first_input;
            tidier->losing_input = MIN(tidier->losing_input, input);
            continue;
        }
        add_node(&sum, node, &tidier->overflowed);
        if (!node_list_append(stack, node + 1, node + node->extent))
            return false;
    }
    memmove(stack->items + start, stack->items + end, (stack->count - end) * sizeof *stack->items);
    stack->count -= end - start;
    arrange(stack, start);
    return vec_push(&tidier->result, sum);
}

bool tree_tidy(struct tidier *tidier, const struct sample_node *nodes, size_t count) {
    tidier->result.count = tidier->pending.count = 0;
    tidier->overflowed = false;
    tidier->losing_input = NO_INPUT;
    if (!node_list_append(&tidier->pending, nodes, nodes + count))
        return false;
    arrange(&tidier->pending, 0);
    while (tidier->pending.count)
        if (!tidy_next(tidier))
            return false;
    tree_measure(tidier->result.items, tidier->result.count);
    return true;
}

void tidier_free(struct tidier *tidier) {
    vec_free(&tidier->result);
    vec_free(&tidier->pending);
}
