// The record of which inputs are on their way into an output, so that a run after a kill can tell
// whether to put them back or to finish removing them. It lies beside the output, and is replaced
// in one step. It is a run of fields, each ended by a NUL:
//
//     "profmerge journal 1"
//     the mark that claimed files have in their names
//     the identity of the new output, or nothing while that is not written
//     the absolute path that each claimed file had
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

#include <sys/stat.h>

// Changes whenever the file is replaced or written to.
struct file_identity {
    char text[80];
};

struct file_identity file_identity(const struct stat *status);

// All zeros is an empty one.
struct journal {
    const char *mark; // NULL if there is no journal
    struct file_identity output;
    VEC(const char *) paths;
    struct arena text;
};

// `target` is the output, whose lock the caller holds. A written journal is on disk.
bool journal_read(struct journal *journal, const char *target, struct error *error);
bool journal_write(const struct journal *journal, const char *target, struct error *error);
bool journal_remove(const char *target, struct error *error);
void journal_free(struct journal *journal);

// Whether the output is the one that holds the journal's inputs.
bool journal_is_committed(const struct journal *journal, const char *target);
// The path of a claimed file: "a/b.profraw" gives "a/b.MARK.profraw", which the same globs match.
// NULL if there is no memory.
char *journal_claimed_path(struct journal *journal, const char *path);
