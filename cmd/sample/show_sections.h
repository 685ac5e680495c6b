// The sections of an extensible binary sample profile, in llvm-profdata's words or in a document.
#pragma once

#include "profile/profile_file.h"
#include "ui/document.h"

// Adds to the open map of `document` or, if that is NULL, to `out`.
bool show_sections(struct profile_file *file, struct document *document, struct buffer *out,
                   struct error *error);
