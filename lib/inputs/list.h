// Turns what a user names (files, directories, lists of them) into the inputs of a merge.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "base/pool.h"
#include "io/lines.h"
#include "profile/input.h"

typedef VEC(struct input) input_vec;

// A part of the total count, which some inputs are scaled to make up.
struct share {
    double part;
    const char *manifest;
    size_t line;
};

// A path or glob of a manifest, as it is written there.
struct listed_entry {
    const char *manifest, *path;
    size_t directory_size; // how much of `manifest` goes before a relative path
    size_t line;
};

// All zeros is an empty list. It owns the paths.
struct input_list {
    input_vec inputs;
    VEC(struct share) shares;
    VEC(struct listed_entry) entries;
    struct arena paths;
};

// These only note a path. Their errors name the cause.
bool input_list_add(struct input_list *list, struct str path, uint64_t weight, struct error *error);
// WEIGHT,PATH
bool input_list_add_weighted(struct input_list *list, struct str text, struct error *error);
// Each line is PATH or WEIGHT,PATH.
bool input_list_add_lines(struct input_list *list, struct lines *lines, struct error *error);
// See manifest.h.
bool input_list_add_manifest(struct input_list *list, const char *path, struct error *error);

// All zeros is a valid choice.
struct expansion {
    struct pool *pool;
    // It is an error to meet the output in a walk without naming it, unless it is being updated:
    // then it is left out, however it is met.
    const char *output;
    bool updates_output;
    const char *const *own_files; // of the command, such as its report: walks pass over them
    size_t own_file_count;
    // Follow no link to a directory, number the files, list the further names that a walk finds for
    // one with weight 0, and add the spares of named files.
    bool is_for_a_round;
    // What a killed round had taken, among NULLs. A shell's glob may have missed such a file while
    // it had its mark, so one that is no input is reported as left.
    char *const *given_back;
    size_t given_back_count;
    bool expects_emptied; // a directory without inputs is no empty input
    // In a directory that exists, a named path that does not is skipped, and a glob may match
    // nothing.
    bool excuses_missing;

    bool names_output; // a result
};

// Learns the sizes, and replaces each directory and glob by its files: in sorted order, each once.
// A named path that cannot be reached is marked as bad.
bool input_list_expand(struct input_list *list, struct expansion *expansion, struct error *error);

// Its first step, for the entries of manifests.
bool input_list_match(struct input_list *list, bool excuses_missing, struct error *error);

void input_list_free(struct input_list *list);
