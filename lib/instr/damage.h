// Errors for damaged instrumentation profiles. Each opens with the words that llvm-profdata uses,
// since scripts look for them, and ends with the place.
#pragma once

#include "base/error.h"

#include <stdint.h>

#define MALFORMED "malformed instrumentation profile data: "
#define BAD_HEADER "invalid instrumentation profile data (file header is corrupt): "
#define TRUNCATED "truncated profile data: "
#define BAD_MAGIC "invalid instrumentation profile data (bad magic)"
#define UNRECOGNIZED "unrecognized instrumentation profile encoding format"
#define RAW_VERSION_MISMATCH "raw profile version mismatch"
#define GPU_UNIFORMITY "it holds GPU uniformity data, which is not supported"

void damage_set(struct error *error, const char *unit, uint64_t place, const char *format, ...)
    __attribute__((cold, format(printf, 4, 5)));

#define fail_at_offset(error, offset, ...) (damage_set(error, "offset", offset, __VA_ARGS__), false)
#define fail_at_line(error, line, ...) (damage_set(error, "line", line, __VA_ARGS__), false)
