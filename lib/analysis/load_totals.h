// Reads one profile of any format into an outline.
#pragma once

#include "merge/merger.h"

// All zeros to start with. Free it whatever the result.
struct loaded {
    struct merger *merger; // what the outline borrows from
    struct outline outline;
};

// Errors name the file.
bool outline_load(struct loaded *loaded, const char *path, struct error *error);
void loaded_free(struct loaded *loaded);
