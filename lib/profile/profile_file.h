// An input that is open, and whose format has been told. formats/families.h opens one, and it is
// closed and freed as its source.
#pragma once

#include "io/source.h"
#include "profile/format.h"

struct profile_file {
    struct source source;
    const struct format *format;
    format_detector *detect; // what told it
};

// Another window on the same file: see source_twin.
static inline struct profile_file profile_file_twin(const struct profile_file *file) {
    return (struct profile_file){source_twin(&file->source), file->format, file->detect};
}

// Fails for a file of no known format, with `words` and what it is. If that cannot be told, the
// error gets the remedy.
bool profile_file_refuse(struct profile_file *file, const char *words, enum remedy remedy,
                         struct error *error);

// For a format that holds one profile, which ends at `end`. LLVM ignores what follows, and so does
// this, unless that is another profile.
bool profile_file_check_end(struct profile_file *file, uint64_t end, struct error *error);
