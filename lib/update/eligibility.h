// Decides by its content whether a round may take a file, before anything is done to it.
#pragma once

#include "profile/input.h"
#include "profile/profile_file.h"

// Gives INPUT_UNREAD if it may: for a binary profile, compressed or not, and for text that the user
// has named. Otherwise INPUT_EMPTY, or INPUT_BAD with the error. `fd` is open on `path`, and
// `scratch` is a closed file.
enum input_status eligibility_of(int fd, const char *path, bool was_named,
                                 struct profile_file *scratch, const struct format **format,
                                 struct error *error);
