// The formats of sample profiles, and how each is told.
#pragma once

#include "profile/format.h"

extern const struct family sample_family;
extern const struct format FORMAT_SAMPLE_TEXT, FORMAT_SAMPLE_BINARY, FORMAT_SAMPLE_EXTBINARY,
    FORMAT_SAMPLE_GCC;
// Up to a NULL.
extern const struct format *const SAMPLE_FORMATS[];
