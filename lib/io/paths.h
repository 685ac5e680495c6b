// Takes paths apart and puts them together. Whatever fails here sets errno, and a path that is
// returned is the caller's to free.
#pragma once

#include "base/bytes.h"

// All before os_path_name. It borrows from the path.
struct str path_directory(const char *path);
// The path of `name` in the directory of `path`, unless that name is absolute.
char *path_beside(const char *path, const char *name);

bool path_has_directory(const char *path);
// Absolute, without links, and with a separator at its end.
char *path_real_directory(const char *path);
// Leads from the directory of `origin` to where `path` is, as seen from `home`. Those two are real.
char *path_rebase(const char *path, const char *home, const char *origin);

// Whether a path that failed with this errno value seems meant as a glob, and what to say then.
bool path_is_stray_pattern(const char *path, int failure);
#define NO_SUCH_PATTERN                                                                         \
    "No such file or directory: if this is a glob pattern, it matched nothing or no shell has " \
    "expanded it; a directory can be given in its place"
