// The table of subcommands.
#pragma once

#include "options/command.h"

// Up to a NULL.
extern const struct command *const COMMANDS[];

extern const struct command merge_command, show_command, overlap_command, order_command,
    check_command, diff_command;
