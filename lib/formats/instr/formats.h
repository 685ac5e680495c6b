// The formats of instrumentation profiles, and how each is told.
#pragma once

#include "profile/format.h"

#define RAW_MAGIC_64 UINT64_C(0xff6c70726f667281)
#define RAW_MAGIC_32 UINT64_C(0xff6c70726f665281)
#define INDEXED_MAGIC UINT64_C(0x8169666f72706cff)

extern const struct family instr_family;
extern const struct format FORMAT_RAW, FORMAT_INDEXED, FORMAT_TEXT;
// Up to a NULL.
extern const struct format *const INSTR_FORMATS[];
