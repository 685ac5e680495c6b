// Removes inputs so that each run in them is counted exactly once, whenever the process is killed
// and whatever programs are writing profiles meanwhile.
//
// A file is first claimed: renamed, so that a program that comes to write it makes a new one. It is
// merged only if nobody has it open. The journal names the claimed files and, before the output is
// replaced, that new output. So the one rename that replaces it decides the fate of them all.
#pragma once

#include "base/output.h"
#include "base/strset.h"
#include "merge/input_list.h"
#include "merge/journal.h"

// Links give a file several names, which all go or stay together.
struct claimed_name {
    const char *path, *claimed;
    uint32_t file;
};

struct claimed_file {
    const char *location; // where it is read
    struct file_identity identity;
    enum input_status status; // INPUT_UNREAD if it may be read
    const char *reason;
};

// All zeros to start with.
struct claims {
    struct journal journal;
    VEC(struct claimed_name) names;
    VEC(struct claimed_file) files;
};

// The caller holds the lock of the output, `target`. Whatever happens, it ends the round with
// claims_recover, so that what is on disk decides, exactly as it would after a kill.

// Claims the regular files of an expanded list that kept its aliases, but for the output,
// and drops the aliases. An input that is in use or cannot be claimed gets its status now.
bool claims_take(struct claims *claims, struct input_list *list, const char *target,
                 struct error *error);
// Call it between writing the output and committing it. It releases the files that were not
// merged, and fails if one that was has changed.
bool claims_seal(struct claims *claims, const struct input_list *list, struct output *output,
                 struct error *error);
void claims_free(struct claims *claims);
