// Reads one sample profile of any form into a stage. Nothing counts until that is committed.
#pragma once

#include "formats/sample/format.h"
#include "formats/sample/options.h"
#include "formats/sample/summary.h"
#include "profile/profile_file.h"

typedef VEC(struct sample_section) section_vec;

// Set the first two and zero the rest. It can read one profile after another.
struct sample_reader {
    struct name_pool *names;
    struct discriminator_options options;

    // What the last profile held.
    const struct format *format;
    unsigned traits;
    struct sample_stage stage;
    struct buffer symbols; // each with a NUL after it
    struct sample_summary summary;
    bool has_summary;

    // For the readers of each form.
    uint32_t discriminator_mask;
    name_list name_table, context_table;
    VEC(struct sample_frame) frames;
};

// Compilers read "4:100" as "4: 00", and a merge must not change what they see.
#define MISSING_SPACE_WARNING                                                                 \
    "a line has no space after its location, so, as in LLVM, the character in that place is " \
    "skipped"

// Errors give the cause and the place, but not the file.
bool sample_read(struct sample_reader *reader, struct profile_file *file, struct error *error);
// Fails as that does for a file that it cannot read.
bool sample_refuse(struct profile_file *file, struct error *error);
// Adds the last profile to `sums`, and its symbols to `symbols` unless that is NULL. Returns false
// if there is no memory.
bool sample_reader_commit(struct sample_reader *reader, uint32_t input, uint64_t weight,
                          struct sample_sums *sums, struct strset *symbols);
void sample_reader_free(struct sample_reader *reader);

// Appends the section headers of an extensible binary profile, and checks that they fit the file.
bool sample_read_sections(struct source *source, section_vec *sections, struct error *error);

// The rest is for the readers of each form.

#define SAMPLE_UNRECOGNIZED "Unrecognized sample profile encoding format"

bool sample_read_text(struct sample_reader *reader, struct source *source, struct error *error);
bool sample_read_binary(struct sample_reader *reader, struct source *source, struct error *error);
bool sample_read_extbinary(struct sample_reader *reader, struct profile_file *file,
                           struct error *error);
bool sample_read_gcc(struct sample_reader *reader, struct source *source, struct error *error);

// From here on, discriminators lose the bits of passes that were not asked for.
void sample_reader_set_flow_sensitive(struct sample_reader *reader);
// Refuses what is nested past MAX_INLINE_DEPTH. `unit` is "line" or "offset".
bool sample_too_deep(const char *unit, uint64_t place, struct error *error);
