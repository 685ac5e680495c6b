// profmerge show: what its parts share.
#pragma once

#include "command.h"
#include "formats/instr/symbols.h"
#include "io/output.h"
#include "io/source.h"
#include "merge/merger.h"
#include "options/idle.h"
#include "sample/show.h"
#include "ui/document.h"

struct show_settings {
    const char *output, *function, *debug_info;
    enum family_choice family;
    enum show_format format;
    uint64_t top_count, value_cutoff, max_correlation_warnings;
    word_vec cutoff_lists;
    bool all_functions, counts, as_text_profile, only_covered, only_below_cutoff, context_sensitive;
    bool call_targets, memop_sizes, vtables;
    bool detailed_summary, hot_functions, build_ids, version, traces;
    bool chart, symbol_list, section_info;
    struct sample_show_settings sample;
};

extern const struct option INSTR_SHOW_OPTIONS[];

// One file to be shown.
struct showing {
    const struct show_settings *settings;
    const char *path;
    struct source *source;
    struct pool *pool;
    struct output *output;
    struct document *document; // for JSON and YAML: an open list, which takes a map for each file
    const uint32_t *cutoffs;   // for the detailed summary, ascending
    size_t cutoff_count;
    struct profiles_seen *seen; // of all files so far
};

// Most profiles have neither values nor traces, so the names are read only once one is met.
static inline bool show_load_symbols(const struct showing *showing, struct symbols *symbols,
                                     struct error *error) {
    return symbols_load(symbols, showing->source, showing->pool, error);
}

// Opens the reader of an instrumentation profile.
static inline bool show_open_reader(const struct showing *showing, struct instr_reader *reader,
                                    struct error *error) {
    // A correlated profile has a header to show, but nothing to draw.
    struct instr_reader_options options = {.pool = showing->pool,
                                           .skips_correlated = !showing->settings->chart};
    if (!instr_reader_open(reader, showing->source, &options, error))
        return false;
    showing->seen->ir_level |= !!(reader->facts.flags & FLAG_IR);
    return true;
}

// An error of kind ERROR_FILE is taken to name its file already; others get the input's name.
bool show_instr(const struct showing *showing, struct error *error);
bool show_instr_document(const struct showing *showing, struct error *error);
bool show_chart(const struct showing *showing, bool is_sample, struct error *error);
// It opens its file itself, and names it in every error.
bool show_debug_info(const struct show_settings *settings, struct output *output,
                     struct error *error);

void show_warn_of_idle_options(const struct show_settings *settings,
                               const struct invocation *invocation,
                               const struct profiles_seen *seen);
void show_warn_of_debug_info_options(const struct show_settings *settings,
                                     const struct invocation *invocation);
