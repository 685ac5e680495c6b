#include "commands.h"

const struct command *const COMMANDS[] = {
    &merge_command, &show_command, &overlap_command, &order_command, &check_command,
    &diff_command,  NULL};
