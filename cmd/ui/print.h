// Sends a command's text to where the user asked.
#pragma once

#include "io/output.h"

// Writes and frees `text`. "-" is standard output.
bool print_text(const char *path, struct buffer *text, struct error *error);
// The same, but says any error and returns the exit status.
int print_all(const char *path, struct buffer *text);

// Fails if the output would replace one of the inputs.
bool output_spares_inputs(const char *output, const char *const *inputs, size_t count,
                          struct error *error);
