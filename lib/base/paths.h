// What the path of an output leads to, and the hidden files that lie beside it. Whatever fails here
// sets errno, and a path that is returned is the caller's to free.
#pragma once

#include <stdbool.h>

// Gives the path that writing to `path` would replace, or NULL if it would be written directly.
bool path_find_target(const char *path, char **target);
// Whether writing to one path would destroy, or mingle with, what the other names.
bool paths_collide(const char *a, const char *b);

// The path of a hidden file that serves `target` in some role.
char *path_of_companion(const char *target, const char *role);
// Whether a file name is that of a companion, such as an output that a kill left unfinished.
bool name_is_of_companion(const char *file_name);

int open_directory_of(const char *path, int flags);
bool sync_directory_of(const char *path);
