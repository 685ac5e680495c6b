// The functions of a sample profile, in llvm-profdata's words or as its JSON.
#pragma once

#include "formats/sample/sums.h"
#include "io/output.h"
#include "ui/document.h"

bool print_sample_functions(const struct sample_function *functions, size_t count,
                            struct pool *pool, struct output *output, struct error *error);
// Adds one list to the document, and flushes that to `output` as it grows.
bool describe_sample_functions(const struct sample_function *functions, size_t count,
                               struct document *document, const char *key, struct output *output,
                               struct error *error);
