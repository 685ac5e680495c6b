// Makes any bytes safe to display.
#pragma once

#include "base/buffer.h"

// The length of the well-formed UTF-8 character at the start of `text`, or 0.
size_t utf8_length(struct str text);
// Whether that character, of `length` bytes, is one that a terminal would obey.
static inline bool utf8_is_control(const char *character, size_t length) {
    uint8_t first = (uint8_t)character[0];
    return first < ' ' || first == 0x7f ||
           (length == 2 && first == 0xc2 && (uint8_t)character[1] < 0xa0);
}

// Whether every byte is printable ASCII.
bool text_is_plain(struct str text);
// Appends `text`, with control characters and bytes that are not UTF-8 as \xNN.
void buffer_put_escaped(struct buffer *buffer, struct str text);
