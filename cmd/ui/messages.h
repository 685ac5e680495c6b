// Everything that the program says on standard error. A message is one line, and whatever a file
// or function name holds, it cannot add a line or drive the terminal.
#pragma once

#include "base/error.h"
#include "profile/diagnostics.h"
#include "profile/input.h"

#define PRINTF_LIKE OS_PRINTF_FORMAT(1, 2)

void say_error(const char *format, ...) PRINTF_LIKE;
void say_warning(const char *format, ...) PRINTF_LIKE;
void say_note(const char *format, ...) PRINTF_LIKE;
void say_plain(const char *format, ...) PRINTF_LIKE;

// Says the error, and returns the exit status for it.
int say_failure(const struct error *error);
// The same for one that does not name its file yet, with advice where there is some.
int say_input_failure(const char *path, const struct error *error);
void say_bad_input(const struct input *input);
void say_diagnostics(const struct diagnostics *diagnostics);
