// The names that inputs have during a round. A tag stands before the extensions, so that the same
// globs match:
//
//     a.profraw                        an input
//     a.merging-0123456789ab.profraw   taken by the round that has this mark
//     a.unmerged-1.profraw             a spare: given back when a newer file had its name
//
// A path that is returned is the caller's to free, and NULL if there is no memory.
#pragma once

#include "base/bytes.h"

struct mark {
    char text[sizeof "merging-0123456789ab"];
};

// False, with errno set, if the system gives no random bytes.
bool mark_make(struct mark *mark);
bool mark_parse(struct mark *mark, struct str text);

// A NULL mark stands for any.
bool path_has_mark(const char *path, const struct mark *mark);
char *path_with_mark(const char *path, const struct mark *mark);
char *path_without_mark(const char *path, const struct mark *mark);

bool path_is_spare(const char *path);
// Spares are numbered from 1. Those of a spare are those of its original.
char *path_of_spare(const char *path, unsigned number);
char *path_without_spare(const char *path);
