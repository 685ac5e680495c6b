// Keeps the disk busy while threads work, when the inputs turn out not to be in the page cache.
#pragma once

#include "profile/input.h"

// One thread's state. All zeros to start with.
struct readahead {
    uint64_t disk_reads; // by this thread, when it last looked
    bool has_looked;
};

// Call it before each chunk. If the thread has waited for the disk since the last call, it asks the
// kernel for the chunk's first small files, and returns at once.
void readahead_chunk(struct readahead *readahead, const struct input *inputs, size_t count);
