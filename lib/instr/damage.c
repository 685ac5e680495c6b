#include "instr/damage.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void damage_set(struct error *error, const char *unit, uint64_t place, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_DAMAGED, "%s (at %s %" PRIu64 ")", cause, unit, place);
}
