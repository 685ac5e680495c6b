// The functions of a sample profile, in llvm-profdata's words or as its JSON.
#pragma once

#include "base/output.h"
#include "document.h"
#include "sample/sums.h"

bool show_sample_functions(const struct sample_function *functions, size_t count,
                           enum show_format format, struct pool *pool, struct output *output,
                           struct error *error);
