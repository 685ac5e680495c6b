// The options of one command, its own and those of every family, and what a user's words say.
#pragma once

#include "options/command.h"

// It points into itself, so it cannot be moved.
struct command_line {
    VEC(struct option_group) groups; // up to one without a title
    char *settings;                  // what the groups fill in, the command's own first
    struct option choices[FAMILY_COUNT + 1];
    const unsigned *choice; // 1 + the row of the family that was chosen, or 0
    struct parsed parsed;
    struct invocation invocation;
};

// Deinitialise it whatever the result.
bool command_line_init(struct command_line *line, const struct command *command,
                       struct error *error);
void command_line_deinit(struct command_line *line);
// Fills in the settings and the invocation, which borrow from the words.
bool command_line_parse(struct command_line *line, const char *program, const char *const *words,
                        size_t count, struct error *error);
