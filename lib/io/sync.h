// Has the renames and removals in the directories of files on disk.
#pragma once

#include "base/error.h"

#include <stddef.h>

// A failure sets errno.
bool sync_directory_of(const char *path);
// Each directory once. Those that have gone, or cannot be read, are passed over.
bool sync_directories_of(const char *const *paths, size_t count, struct error *error);
