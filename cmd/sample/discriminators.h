// The options that say how discriminators are read, which merge, show and overlap share.
#pragma once

#include "formats/sample/options.h"
#include "options/parser.h"

// Two rows of a table, for a struct discriminator_options at `field`.
#define DISCRIMINATOR_OPTIONS(settings, field)                                                   \
    {"profile-isfs", NULL, "Take the discriminators of text and plain binary as flow-sensitive", \
     FLAG_IN(settings, field.is_flow_sensitive)},                                                \
    {                                                                                            \
        "fs-discriminator-pass", "Base|Pass1|Pass2|Pass3|PassLast",                              \
            "Drop the flow-sensitive discriminator bits of later passes",                        \
            CHOICE_IN(settings, field.last_pass)                                                 \
    }
