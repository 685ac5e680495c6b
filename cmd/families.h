// The program's table of families, with the same rows as the library's.
#pragma once

#include "family/commands.h"

const struct family_commands *family_commands(enum family_row row);

// Warns of the options of each family that is not among those `seen`.
void families_warn_of_unseen(const struct invocation *invocation, const bool seen[FAMILY_COUNT]);
// The same where one was seen.
void families_warn_of_others(const struct invocation *invocation, enum family_row seen);
