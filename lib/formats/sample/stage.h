// Functions on their way into a sum. They may come in any order, untidy and more than once.
#pragma once

#include "formats/sample/tree.h"

// The nodes from `start` up to the next piece's start, which are about one top-level function.
struct sample_piece {
    const struct sample_name *name; // without a checksum
    size_t start, count;
    uint32_t input;
    bool only_describes; // it gives checksums and attributes, and is nothing on its own
};

// All zeros is an empty stage.
struct sample_stage {
    node_vec nodes;
    VEC(struct sample_piece) pieces;
};

// Each returns false if there is no memory.

static inline bool sample_stage_push(struct sample_stage *stage, struct sample_node node) {
    return vec_push(&stage->nodes, node);
}

// Begins a piece with a top-level function and its head.
bool sample_stage_begin(struct sample_stage *stage, const struct sample_name *name, uint64_t total,
                        uint64_t head, uint32_t input);
// Adds a piece that is a copy of a top-level function. `name` replaces its name; NULL is a failure.
bool sample_stage_copy(struct sample_stage *stage, const struct sample_tree *tree,
                       const struct sample_name *name, uint32_t input);
// Appends copies of the nodes from `first` up to `end`, `levels` deeper.
bool sample_stage_graft(struct sample_stage *stage, const struct sample_node *first,
                        const struct sample_node *end, int levels);
// Sorts the last `count` nodes, which are targets. Files have them in another order, and would
// otherwise nearly all need tidying.
void sample_stage_sort_targets(struct sample_stage *stage, size_t count);

static inline void sample_stage_clear(struct sample_stage *stage) {
    stage->nodes.count = stage->pieces.count = 0;
}

void sample_stage_free(struct sample_stage *stage);
