// Warns of the options that were given but could have no effect.
//
// A command states its rules in a row. The first that applies to an option settles it, so each gets
// one warning at most. `names` are separated by spaces, and a `circumstance` completes the words
// "--NAME has no effect".
#pragma once

#include "options/invocation.h"

bool option_is_given(const struct invocation *invocation, const char *name);

// Settles these options without a warning.
void options_heed(const struct invocation *invocation, const char *names);
void options_idle(const struct invocation *invocation, const char *names, const char *circumstance);
// For all that are not settled yet.
void options_idle_rest(const struct invocation *invocation, const char *circumstance);
// These two apply if any of the options in `others` was given, and if none was.
void options_idle_with(const struct invocation *invocation, const char *names, const char *others);
void options_idle_without(const struct invocation *invocation, const char *names,
                          const char *others);
// For a whole table, which may be NULL, where the profiles were of a family that it does not serve.
void options_idle_on(const struct invocation *invocation, const struct option *table,
                     const struct family *family);
