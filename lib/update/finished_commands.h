// Lets a command that names its inputs one by one be run again after it has removed them. The
// output remembers the latest such commands, in an extended attribute that is replaced with it.
// Where the file system has none, running again reports the missing paths, and counts nothing
// twice.
#pragma once

#include "inputs/list.h"
#include "io/output.h"

// Stands for the paths of a list. All zeros is none.
struct receipt {
    // It also tells which are directories, so that one which has gone is not taken for a file that
    // was removed. 0 if all are.
    uint64_t of_command;
    uint64_t of_paths; // all that version 1 knew; the same if none is a directory
};

// The list is not expanded yet.
struct receipt receipt_for(const struct input_list *list);
bool receipts_hold(const char *target, struct receipt receipt);
// Gives a new output the receipts of the one that it will replace, and this one.
void receipts_pass_on(const struct output *output, struct receipt receipt);
