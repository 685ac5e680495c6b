// Reads a file or a stream from its start to its end. The path "-" is standard input.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

static inline bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

// As os_open.
int open_for_reading(const char *path);
// Appends to `contents`, and stops early once that holds `enough`.
bool read_to_end(int fd, size_t enough, struct buffer *contents, struct error *error);

enum { MAX_LIST_MIB = 1024 };

// Appends to `contents`. Errors name the file.
bool file_read_all(const char *path, uint64_t limit_mib, struct buffer *contents,
                   struct error *error);
