// --update and --remove-inputs: their steps around a merge. Without either, each does nothing.
#pragma once

#include "update/finished_commands.h"
#include "update/output_lock.h"
#include "update/recovery.h"
#include "update/round.h"

struct update_settings {
    bool adds_to_output, removes_inputs;
};

// All zeros to start with, but for the first two.
struct update {
    const struct update_settings *settings;
    const char *output;
    struct output_lock lock;
    struct recovery earlier; // of a round that was killed
    struct round round;
    struct command_id command;
    size_t old_outputs; // 1 if the first input is the output as it was
};

// The steps, in order.

// Takes the output's lock, settles what a killed run left, and says how to expand the list.
bool update_begin(struct update *update, struct input_list *list, struct pool *pool,
                  struct expansion *expansion, struct error *error);
// Settles what more the expanded list shows of that run.
bool update_recover(struct update *update, struct input_list *list, struct error *error);
// Puts the old output first in the list, and takes the other inputs.
bool update_enlist(struct update *update, struct input_list *list, struct error *error);
// Between writing the output and committing it.
bool update_seal(struct update *update, const struct input_list *list, struct output *output,
                 struct error *error);
// Call it whatever happened. It removes the merged inputs, or gives them back.
bool update_end(struct update *update, struct error *error);
void update_free(struct update *update);
