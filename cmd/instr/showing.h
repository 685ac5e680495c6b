// `show` for instrumentation profiles: what its forms share.
#pragma once

#include "family/showing.h"
#include "formats/instr/symbols.h"
#include "instr/settings.h"

static inline const struct instr_show_settings *show_own_settings(const struct showing *showing) {
    return &instr_settings_of(showing->invocation)->show;
}

// Most profiles have neither values nor traces, so the names are read only once one is met.
static inline bool show_load_symbols(const struct showing *showing, struct symbols *symbols,
                                     struct error *error) {
    return symbols_load(symbols, showing->file, showing->pool, error);
}

static inline bool show_open_reader(const struct showing *showing, struct instr_reader *reader,
                                    struct error *error) {
    // A correlated profile has a header to show, but nothing to draw.
    struct instr_reader_options options = {.pool = showing->pool,
                                           .skips_correlated = !showing->settings->chart};
    if (!instr_reader_open(reader, showing->file, &options, error))
        return false;
    instr_settings_of(showing->invocation)->saw_ir_level |= !!(reader->traits.flags & FLAG_IR);
    return true;
}

bool show_as_text(const struct showing *showing, struct error *error);
bool show_as_document(const struct showing *showing, struct error *error);
