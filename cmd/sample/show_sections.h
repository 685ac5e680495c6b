// The sections of an extensible binary sample profile, in llvm-profdata's words.
#pragma once

#include "base/source.h"

bool put_sections(struct source *source, struct buffer *out, struct error *error);
