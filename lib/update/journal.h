// The record of which inputs are on their way into an output, so that a run after a kill can tell
// whether to give them back or to finish removing them. It lies beside the output, and is replaced
// in one step. It is a run of fields, each ended by a NUL:
//
//     "profmerge journal 2"
//     the mark that the taken files have in their names
//     the digest of the new output, or nothing while that is not written
//     the id of the command, in decimal
//     the real path of the output's directory, by which the others follow a workspace that has
//     moved the real path that each taken file had
//
// Version 1 lacks that id and the directory, and has "INODE SIZE SECONDS.NANOSECONDS" of the
// new output in place of its digest.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "inputs/marks.h"

// All zeros is none.
struct journal {
    unsigned version;
    struct mark mark;
    const char *seal; // the digest; empty if there is none yet
    uint64_t command;
    const char *home;
    VEC(const char *) paths;
    struct arena text;
};

// `target` is the output, whose lock the caller holds. A written journal is on disk, has the newest
// version, and can be read by whoever comes next.
bool journal_read(struct journal *journal, const char *target, struct error *error);
bool journal_write(const struct journal *journal, const char *target, struct error *error);
void journal_free(struct journal *journal);

// The companions of an output: its journal, and the new output until that takes its place.
#define JOURNAL_ROLE "journal"
#define NEXT_OUTPUT_ROLE "next"

struct digest {
    char text[33];
};

// Of a file's content. Gives an empty one if there is no such file.
bool digest_of_file(const char *path, struct digest *digest, struct error *error);
