// Lets a command that names its inputs one by one be run again after it has removed them. The
// output remembers the latest such commands, in an extended attribute that is replaced with it.
// Where the file system has none, running again reports the missing paths, and counts nothing
// twice.
#pragma once

#include "inputs/list.h"
#include "io/output.h"

// Stands for the paths of a list. All zeros is none.
struct command_id {
    // It also tells which are directories, so that one which has gone is not taken for a file that
    // was removed. 0 if all are.
    uint64_t of_command;
    uint64_t of_paths; // all that version 1 knew; the same if none is a directory
};

// The list is not expanded yet.
struct command_id command_id_of(const struct input_list *list);
bool finished_commands_include(const char *target, struct command_id command);
// Gives a new output the commands of the one that it will replace, and this one.
void finished_commands_pass_on(const struct output *output, struct command_id command);
