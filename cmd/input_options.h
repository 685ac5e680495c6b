// How the commands that take many inputs are told about them, and about their binaries.
#pragma once

#include "command.h"
#include "merge/input_list.h"
#include "merge/merger.h"

struct input_settings {
    word_vec weighted, lists;
    uint64_t threads;
    enum family_choice family;
    word_vec binaries, debug_files, debug_directories;
    enum correlation correlate;
};

extern const struct option INPUT_OPTIONS[];

// In llvm-profdata's order: operands, then weighted inputs, then lists.
bool inputs_gather(const struct input_settings *settings, const struct invocation *invocation,
                   struct input_list *list, struct error *error);

// Sets the threads, the family and the correlator, which the caller destroys in any case.
bool inputs_configure(const struct input_settings *settings, struct merge_options *options,
                      struct error *error);
