// profmerge overlap: what its parts share.
#pragma once

#include "base/escape.h"
#include "io/source.h"
#include "merge/merger.h"
#include "options/idle.h"
#include "sample/overlap.h"
#include "ui/document.h"

struct overlap_settings {
    const char *output, *function;
    enum family_choice family;
    enum show_format format;
    uint64_t value_cutoff;
    double fail_under; // in percent
    bool context_sensitive;
    struct sample_overlap_settings sample;
};

// Two open profiles of one family, and what comparing them gives.
struct comparison {
    const struct overlap_settings *settings;
    const char *base_path, *test_path;
    struct source *base, *test;
    struct pool *pool;
    struct buffer *out;        // for llvm-profdata's text, unless there is a document
    struct document *document; // NULL, or an open map that has "family", "base" and "test"
    double percent;            // the result that --fail-under judges
    struct profiles_seen seen;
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

// Errors name the file.
bool overlap_instr(struct comparison *comparison, struct error *error);
