// The options that say how discriminators are read, which merge, show and overlap share.
#pragma once

#include "options/idle.h"
#include "sample/settings.h"

// Two rows of a table.
#define DISCRIMINATOR_OPTIONS                                                                    \
    {"profile-isfs", NULL, "Take the discriminators of text and plain binary as flow-sensitive", \
     FLAG_IN(struct sample_settings, options.discriminators.is_flow_sensitive)},                 \
    {                                                                                            \
        "fs-discriminator-pass", "Base|Pass1|Pass2|Pass3|PassLast",                              \
            "Drop the flow-sensitive discriminator bits of later passes",                        \
            CHOICE_IN(struct sample_settings, options.discriminators.last_pass)                  \
    }

static inline void warn_of_idle_discriminators(const struct invocation *invocation) {
    if (sample_settings_of(invocation)->saw_flow_sensitive)
        return;
    options_idle(invocation, "profile-isfs", "on a form other than text or plain binary");
    options_idle(invocation, "fs-discriminator-pass",
                 "on discriminators that are not flow-sensitive");
}
