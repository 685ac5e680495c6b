// Expands a ~ where no shell has done so.
#pragma once

#include "base/bytes.h"

// Says whether `path` starts with ~/ and the user has a home. If so, `home` takes the tilde's
// place.
bool path_split_home(struct str *path, struct str *home);
