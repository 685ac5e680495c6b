// One round of --remove-inputs, in which each run is counted exactly once, whenever the process is
// killed and whatever programs are writing profiles meanwhile.
//
// The journal lists the inputs. Each is then taken: renamed with the round's mark, so that a
// program that comes to write it makes a new file and other rounds leave it alone. Those that are
// idle are merged, and the rest given back. The journal is sealed with the digest of the new
// output, and the one rename that puts that in place decides the fate of them all: see recovery.h.
#pragma once

#include "inputs/list.h"
#include "io/output.h"
#include "update/journal.h"

#include <time.h>

// Links give a file several names, which all go or stay together.
struct taken_name {
    const char *path, *real_path;
    char *taken;
    uint32_t file; // as in its input
    uint32_t next; // 1 + the index of the file's next name, or 0
    bool is_link;
};

struct taken_file {
    uint32_t first_name; // likewise
    bool was_named, is_renamed, may_be_mapped;
    enum input_status status; // INPUT_UNREAD as long as it is to be merged
    const struct format *format;
    char *reason;
    uint64_t size; // these two as they were when it was found idle
    struct timespec modified;
};

// All zeros to start with, but for the first two and the journal's command.
struct round {
    const char *target; // the output, whose lock the caller holds
    struct pool *pool;
    struct journal journal;
    VEC(struct taken_name) names;
    VEC(struct taken_file) files;
};

// Whatever happens, the caller ends the round by a recovery, exactly as it would after a kill.

// Takes the files of a list that was expanded for it, and drops their further names. An input that
// is not to be merged gets its status now. A profile that cannot be taken is a failure.
bool round_take(struct round *round, struct input_list *list, struct error *error);
// Call it between writing the output and committing it. It gives back the files that were not
// merged, and fails if one that was has changed.
bool round_seal(struct round *round, const struct input_list *list, struct output *output,
                struct error *error);
void round_free(struct round *round);
