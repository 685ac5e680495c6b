// The hidden files that lie beside an output, such as its lock and its unfinished successor.
#pragma once

#include <stdbool.h>

// The path of the one that serves `target` in some role, for the caller to free. NULL, with errno
// set, if there is no memory.
char *path_of_companion(const char *target, const char *role);
bool name_is_of_companion(const char *file_name);
