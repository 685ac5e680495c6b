// What `overlap` hands to a family.
#pragma once

#include "base/escape.h"
#include "options/invocation.h"
#include "ui/document.h"

// The options that serve every family.
struct overlap_settings {
    const char *output, *function;
    enum show_format format;
    uint64_t value_cutoff;
    double fail_under; // in percent
};

// Two open profiles of one family, and what comparing them gives.
struct comparison {
    const struct overlap_settings *settings;
    const struct invocation *invocation;
    const char *base_path, *test_path;
    struct profile_file *base, *test;
    struct pool *pool;
    struct buffer *out;        // for llvm-profdata's text, unless there is a document
    struct document *document; // NULL, or an open map that has "family", "base" and "test"
    double percent;            // the result that --fail-under judges
};

static inline void overlap_put_heading(struct buffer *out, const char *base_path,
                                       const char *test_path) {
    buffer_put_text(out, "Profile overlap information for base_profile: ");
    buffer_put_escaped(out, str_from(base_path));
    buffer_put_text(out, " and test_profile: ");
    buffer_put_escaped(out, str_from(test_path));
    buffer_put_text(out, "\nProgram level:\n");
}

static inline void overlap_put_no_counts(struct buffer *out, const char *sort, const char *path) {
    buffer_printf(out, "Sum of %s counts for profile ", sort);
    buffer_put_escaped(out, str_from(path));
    buffer_put_text(out, " is 0.\n");
}
