// What the path of an output leads to, and the hidden files that lie beside it. Whatever fails here
// sets errno, and a path that is returned is the caller's to free.
#pragma once

#include "base/bytes.h"

// What follows the last slash, and all before that. Both borrow from the path.
const char *path_name(const char *path);
struct str path_directory(const char *path);
bool path_has_directory(const char *path);
// Absolute, without links, and with a slash at its end.
char *path_real_directory(const char *path);
// Leads from the directory of `origin` to where `path` is, as seen from `home`. Those two are real.
char *path_rebase(const char *path, const char *home, const char *origin);

// Gives the path that writing to `path` would replace, or NULL if it would be written directly.
bool path_find_target(const char *path, char **target);
// Whether writing to one path would destroy, or mingle with, what the other names.
bool paths_collide(const char *a, const char *b);

// Whether a path that failed with this errno value seems meant as a glob, and what to say then.
bool path_is_stray_pattern(const char *path, int failure);
#define NO_SUCH_PATTERN                                                                         \
    "No such file or directory: if this is a glob pattern, it matched nothing or no shell has " \
    "expanded it; a directory can be given in its place"

// The path of a hidden file that serves `target` in some role.
char *path_of_companion(const char *target, const char *role);
// Whether a file name is that of a companion, such as an output that a kill left unfinished.
bool name_is_of_companion(const char *file_name);

int open_directory_of(const char *path, int flags);
bool sync_directory_of(const char *path);
