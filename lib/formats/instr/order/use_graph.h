// Which functions are used together, in the form that partitioning needs.
//
// Each trace is cut into phases that double in length. A phase stands for all that its trace has
// called by its end, since that is what has been paged in by then. Functions that fall in the same
// phase of every trace are interchangeable, and form one group: a program's start-up code is a
// dozen groups, however many functions it has.
#pragma once

#include "base/memory.h"

#include <stdint.h>

// With these, no sum of gains can pass 64 bits.
enum { USE_MAX_TRACES = 1 << 20, USE_MAX_TRACE_WEIGHT = 1 << 8 };

// A trace as ids of functions, which count from 0 in order of first appearance. None comes twice.
struct use_trace {
    const uint32_t *functions;
    size_t length;
    uint32_t weight; // from 1
};

struct use_phase {
    uint32_t weight;
    uint32_t trace_end; // the index after its trace's last phase
};

struct use_member {
    uint32_t function, group;
};

// All zeros is an empty graph.
struct use_graph {
    VEC(struct use_member) members; // in the order that stands wherever partitioning has no view
    VEC(struct use_phase) phases;   // trace after trace
    VEC(uint32_t) links;            // group after group: its phase in each trace that calls it
    VEC(size_t) link_starts;        // one more than there are groups
};

static inline size_t use_graph_groups(const struct use_graph *graph) {
    return graph->link_starts.count - 1;
}

#define GROUP_PHASES_FOR(phase, graph, group)                                              \
    for (const uint32_t *                                                                  \
             phase = (graph)->links.items + (graph)->link_starts.items[group],             \
            *phase##_end = (graph)->links.items + (graph)->link_starts.items[(group) + 1]; \
         phase < phase##_end; phase++)

// Both return false if there is no memory. Free the new graph in any case.
bool use_graph_build(struct use_graph *graph, const struct use_trace *traces, size_t trace_count,
                     size_t function_count);
// The graph of `count` members from `first` on, without the groups and phases that they lack.
bool use_graph_part(struct use_graph *part, const struct use_graph *whole, size_t first,
                    size_t count);
void use_graph_free(struct use_graph *graph);
