// Warns of the options that were given but could have no effect.
//
// A command states its rules in a row. The first that applies to an option settles it, so each gets
// one warning at most. `names` are separated by spaces, and a `circumstance` completes the words
// "--NAME has no effect".
#pragma once

#include "command.h"

// Settles these options without a warning.
void options_heed(const struct invocation *invocation, const char *names);
void options_idle(const struct invocation *invocation, const char *names, const char *circumstance);
// For all that are not settled yet.
void options_idle_rest(const struct invocation *invocation, const char *circumstance);
// These two apply if any of the options in `others` was given, and if none was.
void options_idle_with(const struct invocation *invocation, const char *names, const char *others);
void options_idle_without(const struct invocation *invocation, const char *names,
                          const char *others);

// What was among the profiles that a command read.
struct profiles_seen {
    bool instr, samples;
    bool ir_level, flow_sensitive;
};

#define ON_INSTR "on an instrumentation profile"
#define ON_SAMPLES "on a sample profile"
#define ON_FRONT_END "on a front-end profile, which has one pass"

// For the options of the two tables that each serve one family, which may be NULL, and for the
// discriminator options.
void options_idle_by_content(const struct invocation *invocation, const struct profiles_seen *seen,
                             const struct option *for_instr, const struct option *for_samples);
