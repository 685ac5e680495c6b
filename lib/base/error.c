#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, enum error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    error->remedy = REMEDY_NONE;
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void error_set_system(struct error *error, int number, const char *subject) {
    bool exhausted = number == ENOMEM || number == EMFILE || number == ENFILE;
    error_set(error, exhausted ? ERROR_RESOURCES : ERROR_FILE, "%s", os_error_text(number));
    if (subject)
        error_prefix(error, subject);
}

void error_set_damage(struct error *error, const char *unit, uint64_t place, const char *format,
                      ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_DAMAGED, "%s (at %s %" PRIu64 ")", cause, unit, place);
}

void error_prefix(struct error *error, const char *subject) {
    struct error cause = *error;
    // The cause must survive a subject of any length, and a path says most at its end.
    size_t length = strlen(subject), room = sizeof error->text / 2;
    if (length > room)
        error_set(error, cause.kind, "...%s: %s", subject + length - room, cause.text);
    else
        error_set(error, cause.kind, "%s: %s", subject, cause.text);
    error->remedy = cause.remedy;
}
