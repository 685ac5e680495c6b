// Which file a write to a path would reach, once links are followed.
#pragma once

#include <stdbool.h>

// Gives the path that writing to `path` would replace, for the caller to free, or NULL if it would
// be written directly. A failure sets errno.
bool path_find_target(const char *path, char **target);
// Whether writing to one path would destroy, or mingle with, what the other names.
bool paths_collide(const char *a, const char *b);
