// Tells what a file is from its first bytes, never from its name.
#pragma once

#include "base/bytes.h"

#define FORMATS(X)                                 \
    X(FORMAT_UNKNOWN, "unknown")                   \
    X(FORMAT_EMPTY, "empty")                       \
    X(FORMAT_RAW, "raw")                           \
    X(FORMAT_INDEXED, "indexed")                   \
    X(FORMAT_TEXT, "text")                         \
    X(FORMAT_SAMPLE_TEXT, "sample-text")           \
    X(FORMAT_SAMPLE_BINARY, "sample-binary")       \
    X(FORMAT_SAMPLE_EXTBINARY, "sample-extbinary") \
    X(FORMAT_SAMPLE_GCC, "sample-gcc")             \
    X(FORMAT_MEMPROF, "MemProf")                   \
    X(FORMAT_CONTEXTUAL, "contextual")

#define FORMAT_CONSTANT(constant, name) constant,
enum format { FORMATS(FORMAT_CONSTANT) };

#define RAW_MAGIC_64 UINT64_C(0xff6c70726f667281)
#define RAW_MAGIC_32 UINT64_C(0xff6c70726f665281)
#define INDEXED_MAGIC UINT64_C(0x8169666f72706cff)

enum { FORMAT_MAGIC_SIZE = 9 }; // of the longest

// `start` is the whole file, or as much of it as a source's window holds.
enum format format_detect(struct str start);
// What a file of unknown format is, in words that follow "it is"; or NULL.
const char *format_describe_unknown(struct str start);
// False only if no file that starts so can be a profile.
bool format_may_be_profile(struct str start);
// False also if it is too short to tell.
bool format_is_clearly_profile(struct str start);
const char *format_name(enum format format);

static inline bool format_is_sample(enum format format) {
    return format >= FORMAT_SAMPLE_TEXT && format <= FORMAT_SAMPLE_GCC;
}
