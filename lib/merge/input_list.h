// Turns what a user names (files, directories, lists of them) into the inputs of a merge.
#pragma once

#include "base/arena.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/text.h"

typedef VEC(struct input) input_vec;

// All zeros is an empty list. It owns the paths.
struct input_list {
    input_vec inputs;
    struct arena paths;
    bool names_output; // after expanding: the output is one of the inputs
};

// These only note a path. Their errors name the cause.
bool input_list_add(struct input_list *list, struct str path, uint64_t weight, struct error *error);
// WEIGHT,PATH
bool input_list_add_weighted(struct input_list *list, struct str text, struct error *error);
// Each line is PATH or WEIGHT,PATH.
bool input_list_add_lines(struct input_list *list, struct lines *lines, struct error *error);

// Checks that every path exists, learns the sizes, and replaces each directory by its files: in
// sorted order, each once. `output` may be NULL. It is an error to meet the output only in a walk.
bool input_list_expand(struct input_list *list, const char *output, struct pool *pool,
                       struct error *error);

void input_list_free(struct input_list *list);
