// A function's samples, and those of everything inlined into it, as one flat array in pre-order:
//
//     depth 0  FUNCTION main             total samples
//           1    HEAD                    samples at its entry; only a top-level function has one
//           1    LINE 2.1                samples
//           2      TARGET puts           calls from that line
//           1    FUNCTION helper at 4    an inlined call, with lines and calls of its own
//           1    VTABLE _ZTV4Leaf at 4   virtual calls through that type
//
// In a tidy tree, siblings ascend by kind, location and name, and none is repeated. Adding two
// tidy trees is then a merge of two sorted arrays.
#pragma once

#include "formats/sample/names.h"

// Of inlined calls within each other, and of frames in a context. Real profiles stay below 100.
enum { MAX_INLINE_DEPTH = 1000 };

enum node_kind { NODE_HEAD, NODE_LINE, NODE_TARGET, NODE_FUNCTION, NODE_VTABLE };

enum { ATTRIBUTE_SHOULD_INLINE = 2, ATTRIBUTE_COPIED_TO_BASE = 4 };

struct sample_node {
    uint64_t location; // 0 for heads, targets and top-level functions
    uint64_t count;
    const struct sample_name *name; // NULL for heads and lines
    uint32_t extent;                // the size of its subtree, once measured
    uint16_t depth;
    uint8_t kind;
    uint8_t attributes;
};

typedef VEC(struct sample_node) node_vec;
typedef VEC(const struct sample_node *) node_list;

// Orders siblings, whatever their checksums.
static inline int node_compare(const struct sample_node *a, const struct sample_node *b) {
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->location != b->location)
        return COMPARE(a->location, b->location);
    return a->name == b->name ? 0 : name_compare(a->name, b->name);
}

// Sets each extent, and returns whether the trees in the array are tidy.
bool tree_measure(struct sample_node *nodes, size_t count);

// A tree on the heap.
struct sample_tree {
    struct sample_node *nodes;
    size_t count;
    bool is_settled;             // known to be measured and tidy
    struct sample_tree *backlog; // of a running sum: what is not in its nodes yet; see tree_sum.h
};

// The rest is for measured, tidy trees.

// Visits the siblings from `first` up to `end`.
#define NODES_FOR(node, first, end) \
    for (const struct sample_node *node = (first); node < (end); node += node->extent)

// Appends those siblings. Returns false if there is no memory.
bool node_list_append(node_list *list, const struct sample_node *first,
                      const struct sample_node *end);

// A function's children: each sort ends where the next begins.
struct sample_body {
    const struct sample_node *lines, *callees, *vtables, *end;
    uint32_t line_count, callee_count;
};

static inline struct sample_body node_body(const struct sample_node *function) {
    struct sample_body body = {.end = function + function->extent};
    const struct sample_node *at = body.lines = function + (function->depth ? 1 : 2);
    for (; at < body.end && at->kind == NODE_LINE; at += at->extent)
        body.line_count++;
    for (body.callees = at; at < body.end && at->kind == NODE_FUNCTION; at += at->extent)
        body.callee_count++;
    body.vtables = at;
    return body;
}

static inline uint64_t node_head(const struct sample_node *function) {
    return function->depth ? 0 : function[1].count;
}

// How often a function was entered, judged by its first line as compilers judge it.
uint64_t node_entry_count(const struct sample_node *function);

// About the lines of a function and of all that is inlined into it.
struct line_stats {
    uint64_t sum, largest, hot_lines;
};

struct line_stats node_line_stats(const struct sample_node *function, uint64_t hot_count);

// Lists a line's targets as they are written: the most called first. False if there is no memory.
bool node_rank_targets(const struct sample_node *line, node_list *targets);

// The end of the siblings from `first` on that have its location.
static inline const struct sample_node *nodes_past_location(const struct sample_node *first,
                                                            const struct sample_node *end) {
    const struct sample_node *at = first;
    while (at < end && at->location == first->location)
        at += at->extent;
    return at;
}

// Moves `*first` past the siblings before `location`, and gives the end of those at it.
static inline const struct sample_node *nodes_at(const struct sample_node **first,
                                                 const struct sample_node *end, uint64_t location) {
    while (*first < end && (*first)->location < location)
        *first += (*first)->extent;
    return *first < end && (*first)->location == location ? nodes_past_location(*first, end)
                                                          : *first;
}
