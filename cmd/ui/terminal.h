// What the terminal behind a descriptor allows.
#pragma once

#include "base/buffer.h"

// Whether it is a terminal that can move its cursor.
bool terminal_is_capable(int fd);
// And one whose user has not asked to go without colour.
bool terminal_wants_colour(int fd);
// As NO_COLOR does. Call it before any thread starts.
void terminal_forbid_colour(void);

struct terminal_size {
    unsigned columns, rows;
};

// 80 by 24 if it is not a terminal.
struct terminal_size terminal_size(int fd);

// Appends a bar that fills `fraction` of `width` columns, and spaces for the rest.
void terminal_put_bar(struct buffer *out, double fraction, unsigned width, bool has_colour);
