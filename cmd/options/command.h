// A subcommand: its options, and what it does with them.
#pragma once

#include "options/invocation.h"

// A command may take these from every family.
enum option_set {
    OPTIONS_TO_READ,
    OPTIONS_TO_MERGE,
    OPTIONS_TO_SHOW,
    OPTIONS_TO_OVERLAP,
    OPTION_SETS
};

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
