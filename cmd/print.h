// Sends a command's text to where the user asked.
#pragma once

#include "base/output.h"

// Writes and frees `text`, and returns the exit status. "-" is standard output.
int print_all(const char *path, struct buffer *text);
