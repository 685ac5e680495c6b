// The table of families, and the opening of a file that may be of any.
#pragma once

#include "profile/family.h"

// A row names a folder, which defines NAME_family here and NAME_commands in the program. The first
// also gets the files of no family, and says what is wrong with them.
#define FAMILY_TABLE(ROW)    \
    ROW(FAMILY_INSTR, instr) \
    ROW(FAMILY_SAMPLE, sample)

#define FAMILY_ROW_NAME(row, name) row,
enum family_row { FAMILY_TABLE(FAMILY_ROW_NAME) FAMILY_COUNT };

extern const struct family *const FAMILIES[FAMILY_COUNT];

// The family that is to read a file of this format. `only` is the user's choice, or NULL.
enum family_row family_for(const struct family *only, const struct format *format);

format_detector format_detect;

// Both are as source_open, and then tell the format.
bool profile_file_open(struct profile_file *file, const char *path, uint64_t size_hint,
                       struct error *error);
bool profile_file_open_memory(struct profile_file *file, struct str bytes, struct error *error);
