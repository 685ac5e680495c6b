// Ends a round of claimed inputs, whether it is this process's or that of one that was killed.
#pragma once

#include "merge/input_list.h"
#include "merge/journal.h"

// Gives a claimed file its name back, unless a newer file has taken that: it is then an ordinary
// input under the name that it has.
bool claim_release(const char *claimed, const char *path, struct error *error);

// Has the renames and removals in the directories of the journal's files on disk.
bool claims_sync(const struct journal *journal, struct error *error);

// If there is a journal, removes its files if the output holds them, or else releases them, and
// then removes the journal. `target` is the output, whose lock the caller holds. Paths of `list`,
// which is not expanded yet and may be NULL, that name claimed files are brought up to date.
bool claims_recover(const char *target, struct input_list *list, struct error *error);
