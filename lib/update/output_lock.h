// Makes the processes that update one output take turns. The lock is a file beside the output,
// since the output itself is replaced; the system releases it when its holder dies.
#pragma once

#include "base/error.h"

// All zeros is a lock that is not held.
struct output_lock {
    char *target; // the output's path, with links followed
    char *path;
    int fd;
    bool is_held;
};

// Waits for its turn. The output must be a regular file, or not exist yet. Release it in any case.
bool output_lock_take(struct output_lock *lock, const char *output, struct error *error);
void output_lock_release(struct output_lock *lock);

// For a round that is about to take a file which may be another command's output, and so must not
// wait. Gives 0, EWOULDBLOCK if that command is at work or was killed in a round, or another errno
// value. Release it in any case.
int output_lock_borrow(struct output_lock *lock, const char *path);
