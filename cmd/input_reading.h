// How `merge` and `check` take their inputs: from options to a merger that has read them all.
#pragma once

#include "inputs/list.h"
#include "merge/merger.h"
#include "options/command.h"
#include "ui/progress.h"

struct input_settings {
    word_vec weighted, lists, manifests;
    const char *report;
    uint64_t threads;
};

extern const struct option INPUT_OPTIONS[];

// All zeros to start with, but for the first.
struct input_reading {
    const struct input_settings *settings;
    struct input_list list;
    struct merger *merger;
    struct progress progress;
};

// The steps, in order. Free the reading whatever happens.

// Notes the paths, in llvm-profdata's order: operands, weighted inputs, lists; then manifests.
bool input_reading_gather(struct input_reading *reading, const struct invocation *invocation,
                          struct error *error);
// Adds to `options` what the input options and the families' say, and makes the merger.
bool input_reading_start(struct input_reading *reading, const struct invocation *invocation,
                         struct merge_options options, struct error *error);
// The caller fills in what `expansion` says about the output.
bool input_reading_expand(struct input_reading *reading, struct expansion *expansion,
                          struct error *error);
bool input_reading_read(struct input_reading *reading, struct error *error);
void input_reading_free(struct input_reading *reading);
