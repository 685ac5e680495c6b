// Orders functions by recursive balanced partitioning.
#pragma once

#include "analysis/use_graph.h"
#include "base/pool.h"

// Profiles do not tell the sizes of functions, so this many are taken to fill a page.
enum { FUNCTIONS_PER_PAGE = 32 };

// Reorders the functions of the graph's members, whose groups then mean nothing. The result is the
// same for any pool and on any host.
bool partition_members(struct use_graph *graph, struct pool *pool, struct error *error);
