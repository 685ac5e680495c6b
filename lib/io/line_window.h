// The lines of a source that may be too large to hold, a window at a time.
#pragma once

#include "io/lines.h"
#include "io/source.h"

struct line_window {
    struct lines lines; // whole ones, not yet read; they last until the source's next call
    uint64_t end;       // the offset in the source at which they end
};

// It starts without lines.
bool line_window_open(struct line_window *window, struct source *source, struct error *error);
// Moves on to the first unread line, and takes in more than was unread, unless the source ends.
bool line_window_advance(struct line_window *window, struct source *source, struct error *error);
