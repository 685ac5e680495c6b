// Reads one profile of any format into the totals of its functions.
#pragma once

#include "merge/merger.h"

// All zeros to start with. Free it whatever the result.
struct loaded_totals {
    struct merger *merger; // what the totals borrow from
    struct function_totals totals;
};

// Errors name the file.
bool load_totals(struct loaded_totals *loaded, const char *path, struct error *error);
void loaded_totals_free(struct loaded_totals *loaded);
