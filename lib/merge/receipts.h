// Lets a command that names its inputs one by one be run again after it has removed them. The
// output remembers the latest such commands, in an extended attribute that is replaced with it.
// Where the file system has none, running again reports the missing paths, and counts nothing
// twice.
#pragma once

#include "base/output.h"
#include "merge/input_list.h"

// Stands for the paths of a list that is not expanded yet.
uint64_t receipt_for(const struct input_list *list);
bool receipts_hold(const char *target, uint64_t receipt);
// Gives a new output the receipts of the one that it will replace, and `receipt` unless that is 0.
void receipts_pass_on(const struct output *output, uint64_t receipt);
