#include "formats/sample/tree.h"

bool tree_measure(struct sample_node *nodes, size_t count) {
    bool is_tidy = true;
    struct sample_node *end = nodes + count;
    for (struct sample_node *node = end; node > nodes;) {
        struct sample_node *next = node--;
        while (next < end && next->depth > node->depth)
            next += next->extent;
        node->extent = (uint32_t)(next - node);
        if (next < end && next->depth == node->depth && node_compare(node, next) >= 0)
            is_tidy = false;
    }
    return is_tidy;
}

bool node_list_append(node_list *list, const struct sample_node *first,
                      const struct sample_node *end) {
    NODES_FOR (node, first, end)
        if (!vec_push(list, node))
            return false;
    return true;
}

uint64_t node_entry_count(const struct sample_node *function) {
    if (function->name->frame_count && node_head(function))
        return node_head(function);
    struct sample_body body = node_body(function);
    uint64_t count = 0;
    if (body.line_count && (!body.callee_count || body.lines->location < body.callees->location)) {
        count = body.lines->count;
    } else {
        // An indirect call may have been inlined as several functions.
        const struct sample_node *end = nodes_past_location(body.callees, body.vtables);
        NODES_FOR (callee, body.callees, end)
            count = saturating_add(count, node_entry_count(callee));
    }
    return count ? count : function->count > 0;
}

struct line_stats node_line_stats(const struct sample_node *function, uint64_t hot_count) {
    struct line_stats stats = {0};
    for (const struct sample_node *node = function; node < function + function->extent; node++) {
        if (node->kind == NODE_LINE) {
            stats.sum = saturating_add(stats.sum, node->count);
            stats.largest = MAX(stats.largest, node->count);
            stats.hot_lines += node->count >= hot_count;
        }
    }
    return stats;
}

static int compare_targets(const void *left, const void *right) {
    const struct sample_node *a = *(const struct sample_node *const *)left;
    const struct sample_node *b = *(const struct sample_node *const *)right;
    return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a, b);
}

bool node_rank_targets(const struct sample_node *line, node_list *targets) {
    targets->count = 0;
    if (!node_list_append(targets, line + 1, line + line->extent))
        return false;
    vec_sort(targets, compare_targets);
    return true;
}
