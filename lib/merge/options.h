// What the caller of the merge driver chooses.
#pragma once

#include "formats/families.h"

// All zeros is the default. Whatever it points to must outlive the merger.
struct merge_options {
    unsigned threads;          // 0: as many as the process may use, or fewer for little work
    const struct family *only; // NULL: go by each input's content
    struct merge_request request;
    const void *of_family[FAMILY_COUNT]; // each family's own; NULL: its defaults

    bool takes_flawed_inputs; // the rest of an input counts, though it has damaged functions
    bool only_checks;         // read the inputs, but add nothing up
    // If set, it is called after each input, from whichever thread read it.
    void (*on_input)(void *argument, const struct input *input);
    void *on_input_argument;
};
