// A form that profiles take in files. Each belongs to a family, and is told by a file's first
// bytes, never by its name. NULL stands for a file of no known format.
#pragma once

#include "base/bytes.h"

// How well some text fits a format. The best fit wins, and among equals the first.
enum text_fit { FIT_NONE, FIT_UNLESS_FOREIGN, FIT_LIKELY, FIT_CERTAIN };

struct format {
    const char *name; // for messages and reports
    const struct family *family;
    const struct str *magics; // up to an empty one; NULL if it has none
    // These two may be NULL. The second is for a format that takes in any text: it says whether
    // the text really starts as a profile does.
    enum text_fit (*fit_text)(struct str start);
    bool (*opens_well)(struct str start, bool if_too_short);
    bool is_text;
    bool is_written_by_programs; // as they run, with every function that they have
    bool is_unsupported;         // it is known only so that it can be refused by name
};

#define MAGIC(bytes) \
    { bytes, sizeof(bytes) - 1 }

enum { FORMAT_MAGIC_SIZE = 9 }; // of the longest

// Of a file without bytes. It has no family.
extern const struct format FORMAT_EMPTY;

// Chooses among the formats of all families. `start` is the whole file, or as much of it as a
// source's window holds.
typedef const struct format *format_detector(struct str start);

bool format_has_magic(const struct format *format, struct str start);
// Whether a file of this format, which may be NULL, starts as a profile does.
bool format_opens_profile(const struct format *format, struct str start, bool if_too_short);

bool starts_like_text(struct str start);
// What a file of no known format is, in words that follow "it is"; or NULL.
const char *describe_unknown_format(struct str start);
