// Errors are values: a function that can fail returns false (or NULL) and fills in its last
// parameter. Nothing needs freeing, so a failed allocation can be reported too.
#pragma once

#include "os/os.h"

#include <inttypes.h>
#include <stdbool.h>

enum error_kind {
    ERROR_NONE,
    ERROR_DAMAGED,     // the input breaks its format
    ERROR_UNSUPPORTED, // the input may be sound, but is newer, foreign or past a limit
    ERROR_FILE,        // the system refused an operation on one file
    ERROR_RESOURCES,   // no memory or descriptors: says nothing about the input in hand
    ERROR_USAGE,       // the request makes no sense
};

// What the user might do about an error, where the program has advice to add.
enum remedy { REMEDY_NONE, REMEDY_NEWER_RELEASE, REMEDY_NAME_THE_FORMAT };

struct error {
    enum error_kind kind;
    enum remedy remedy;
    char text[2048]; // may quote any bytes of the input: escape it for display
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
    __attribute__((cold)) OS_PRINTF_FORMAT(3, 4);
// Gives "SUBJECT: REASON" for an errno value, or the reason alone if `subject` is NULL.
void error_set_system(struct error *error, int number, const char *subject) __attribute__((cold));
// Gives an ERROR_DAMAGED that ends with the place, such as "(at line 7)".
void error_set_damage(struct error *error, const char *unit, uint64_t place, const char *format,
                      ...) __attribute__((cold)) OS_PRINTF_FORMAT(4, 5);
// Puts "SUBJECT: " before the text.
void error_prefix(struct error *error, const char *subject) __attribute__((cold));

// For `return fail(...)`. Macros, so that compilers and analysers see the false.
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
#define fail_system(error, number, subject) (error_set_system(error, number, subject), false)
#define fail_memory(error) fail(error, ERROR_RESOURCES, "out of memory")
#define fail_at_offset(error, offset, ...) \
    (error_set_damage(error, "offset", offset, __VA_ARGS__), false)
#define fail_at_line(error, line, ...) (error_set_damage(error, "line", line, __VA_ARGS__), false)
