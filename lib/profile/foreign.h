// Files that are given as profiles by mistake. Each function says what one is, in words that follow
// "it is", or gives NULL. `start` is the beginning of the file.
#pragma once

#include "base/bytes.h"

// No text passes for one of these.
const char *foreign_binary(struct str start);
// A function could have such a name, so ask only about text that is no profile.
const char *foreign_text(struct str start);
