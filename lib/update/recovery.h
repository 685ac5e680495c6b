// Ends a round, whether it is this process's or that of one that was killed. What is on disk alone
// decides: a taken file is removed only if the output has the digest that the journal gives, and
// given back only if that output never took its place.
#pragma once

#include "inputs/list.h"
#include "update/journal.h"

enum round_outcome { ROUND_FAILED, ROUND_COMMITTED, ROUND_UNCLEAR };

// All zeros to start with, but for the first two.
struct recovery {
    const char *target; // the output, whose lock the caller holds
    struct pool *pool;
    struct journal journal;
    enum round_outcome outcome;
    VEC(char *)
    given_back; // paths, and NULLs: the files that a list did not lead to at the beginning
};

// Both also settle the round's files that `list` leads to, wherever they have been moved, and bring
// it up to date. It may be NULL. Begin before the list is expanded, and end after.
bool recovery_begin(struct recovery *recovery, struct input_list *list, struct error *error);
bool recovery_end(struct recovery *recovery, struct input_list *list, struct error *error);
void recovery_free(struct recovery *recovery);

// Gives a taken file its name back or, if a newer file has that, a spare one. Unless `now_at` is
// NULL, it gets that path, for the caller to free, or stays if there was no such file.
bool give_back(const char *taken, const char *path, char **now_at, struct error *error);
