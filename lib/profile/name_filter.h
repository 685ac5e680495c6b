// Chooses functions by POSIX extended regular expressions over their names.
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "os/os.h"

// NULL or empty patterns choose nothing out. `exclude` wins over `include`.
struct name_patterns {
    const char *include, *exclude;
};

static inline bool name_patterns_given(const struct name_patterns *patterns) {
    return (patterns->include && *patterns->include) || (patterns->exclude && *patterns->exclude);
}

// The C library locks a pattern while it matches, so each thread should have its own filter.
struct name_filter {
    struct os_regex *include, *exclude; // NULL if not given
    bool failed;                        // a match ran out of memory
};

bool name_filter_init(struct name_filter *filter, const struct name_patterns *patterns,
                      struct error *error);
void name_filter_deinit(struct name_filter *filter);
// A NUL must follow the name.
bool name_filter_keeps(struct name_filter *filter, struct str name);
