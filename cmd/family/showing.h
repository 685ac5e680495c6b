// What `show` hands to a family.
#pragma once

#include "io/output.h"
#include "options/invocation.h"
#include "ui/document.h"

// The options that serve every family.
struct show_settings {
    const char *output, *function;
    enum show_format format;
    uint64_t top_count;
    word_vec cutoff_lists;
    bool all_functions, detailed_summary, hot_functions, chart, symbol_list;
};

// The same, by name and sort, for the rules of options/idle.h.
#define CHOOSERS "all-functions function"
#define RANKINGS "topn hot-func-list"
#define SUMMARIES "detailed-summary detailed-summary-cutoffs"

// One file to be shown.
struct showing {
    const struct show_settings *settings;
    const struct invocation *invocation;
    const char *path;
    struct profile_file *file;
    struct pool *pool;
    struct output *output;
    struct document *document; // for JSON and YAML: an open list, which takes a map for each file
    const uint32_t *cutoffs;   // for the detailed summary, ascending
    size_t cutoff_count;
};
