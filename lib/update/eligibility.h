// Decides by its content whether a round may take a file, before anything is done to it.
#pragma once

#include "io/source.h"
#include "profile/input.h"

// Gives INPUT_UNREAD if it may: for a binary profile, compressed or not, and for text that the user
// has named. Otherwise INPUT_EMPTY, or INPUT_BAD with the error. `fd` is open on `path`, and
// `scratch` is a closed source.
enum input_status eligibility_of(int fd, const char *path, bool was_named, struct source *scratch,
                                 enum format *format, struct error *error);
