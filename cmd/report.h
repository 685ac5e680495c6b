// --report: what became of each input, for programs to read. docs/json.md has the schema.
#pragma once

#include "input_reading.h"

struct outcome {
    const char *failure; // NULL if the command succeeded
    const char *output;  // the path of a profile that was written, or NULL
};

// Refuses a report that would overwrite the output, or cannot be made. `output` may be NULL.
bool report_check(const struct input_reading *reading, const char *output, struct error *error);
// Does nothing unless a report was asked for.
bool report_write(const struct input_reading *reading, const struct outcome *outcome,
                  struct error *error);
