// Orders functions by recursive balanced partitioning.
#pragma once

#include "base/pool.h"
#include "formats/instr/order/use_graph.h"

// Reorders the functions of the graph's members, whose groups then mean nothing. The result is the
// same for any pool and on any host.
bool partition_members(struct use_graph *graph, struct pool *pool, struct error *error);
