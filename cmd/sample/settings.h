// What the options for sample profiles say, in any command.
#pragma once

#include "formats/sample/options.h"
#include "options/invocation.h"

struct sample_settings {
    struct sample_options options; // of which every command uses the discriminators
    const char *symbol_file;
    bool shows_sections;
    uint64_t similarity_cutoff, hot_cutoff; // for overlap, in millionths
    uint64_t hot_count;

    bool saw_flow_sensitive; // among the profiles that were read
};

static inline struct sample_settings *sample_settings_of(const struct invocation *invocation) {
    return invocation->family_settings[FAMILY_SAMPLE];
}
