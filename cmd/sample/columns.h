// Names and columns in the text about sample profiles.
#pragma once

#include "base/buffer.h"
#include "formats/sample/names.h"

// Appends a name or context as it may be displayed.
void put_sample_name(struct buffer *out, const struct sample_name *name);
// Appends spaces, at least one, up to a column of the line that starts at offset `line_start`.
void put_padding(struct buffer *out, size_t line_start, size_t column);
