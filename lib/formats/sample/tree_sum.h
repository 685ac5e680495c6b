// Adds trees up: two tidy ones, or the untidy parts of one.
#pragma once

#include "formats/sample/tree.h"

// Adds a tidy tree, or a sum of such, to another, which may be empty. Functions that differ only in
// checksum stay apart, side by side. Returns false if there is no memory.
bool tree_add(struct sample_tree *sum, const struct sample_tree *added, bool *overflowed);

// The same for one input after another. Adding takes as long as the sum is large, so trees that are
// far smaller gather in its backlog, until that is worth adding or tree_catch_up is called.
bool tree_add_soon(struct sample_tree *sum, const struct sample_tree *added, bool *overflowed);
bool tree_catch_up(struct sample_tree *sum, bool *overflowed);
void tree_free(struct sample_tree *tree);

// All zeros to start with; it can be used again.
struct tidier {
    node_vec result; // measured
    bool overflowed;
    uint32_t losing_input; // the first with a checksum that lost, or NO_INPUT
    node_list pending;
};

// Sorts measured trees and sums what is repeated. Of several checksums for one function, that with
// the most samples stays, or else the largest; samples without a checksum join it.
bool tree_tidy(struct tidier *tidier, const struct sample_node *nodes, size_t count);
void tidier_free(struct tidier *tidier);
