// Whether any process may still write to a file, through a descriptor or a mapping.
#pragma once

#include "base/error.h"
#include "base/strset.h"
#include "os/os.h"

enum idleness {
    IDLE,
    IDLE_UNLESS_MAPPED, // nobody has it open: ask mappings_judge about the rest
    IN_USE,
    IDLENESS_UNKNOWN, // the error says why, without the file's name
};

// See os_file_use.
enum idleness idleness_of(struct os_use_probe *probe, int fd, const char *path,
                          const struct os_file_info *info, struct error *error);

// The files that processes have mapped for sharing. All zeros is an empty list.
struct mappings {
    struct strset keys;         // the names of the files, and their identities
    VEC(uint32_t) hidden_users; // of processes that could not be looked into
    VEC(struct os_guarded_process) guarded;
};

// Call it once the files have been renamed and found to be closed, so that only a fork can give a
// further process a mapping. Free the list whatever the result.
bool mappings_scan(struct mappings *mappings, struct error *error);
enum idleness mappings_judge(const struct mappings *mappings, const char *path,
                             struct error *error);
void mappings_free(struct mappings *mappings);
