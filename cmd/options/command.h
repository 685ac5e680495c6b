// A subcommand: its options, and what it does with them.
#pragma once

#include "family/commands.h"

struct command {
    const char *name;
    const char *operands; // for the help
    const char *summary;
    const struct option_group *groups; // up to one without a title
    bool takes[OPTION_SETS];           // which of each family's options it has too
    const void *defaults;
    size_t settings_size;
    // Gets a copy of the defaults with the options applied, and returns the exit status.
    int (*run)(void *settings, const struct invocation *invocation);
    int trouble_status; // for a wrong command line, if that is not 1
};

// Up to a NULL.
extern const struct command *const COMMANDS[];

extern const struct command merge_command, show_command, overlap_command, order_command,
    check_command, diff_command;
