// Encodes the parts of binary sample profiles that format.h describes.
#pragma once

#include "formats/sample/profile.h"

struct encoder {
    const struct sample_profile *profile;
    const struct sample_function *functions;
    size_t count;
    bool with_vtables;
    struct sample_summary summary;
    name_list symbols, contexts; // the tables, sorted
    uint32_t *indexes;           // into either, by a name's id
    uint64_t *offsets;           // of the functions that were encoded, by a name's index
};

// For the first `count` functions of the profile. Returns false if there is no memory. Free the
// encoder whatever the result.
bool encoder_init(struct encoder *encoder, const struct sample_profile *profile, size_t count,
                  bool with_vtables);
void encoder_deinit(struct encoder *encoder);

enum function_choice { ALL_FUNCTIONS, WITH_CALLEES, WITHOUT_CALLEES };

// Each appends one part, and marks the buffer as failed if memory runs out.
void encode_start(uint64_t magic, struct buffer *out);
void encode_summary(const struct encoder *encoder, struct buffer *out);
void encode_names(const struct encoder *encoder, bool as_md5, struct buffer *out);
void encode_contexts(const struct encoder *encoder, struct buffer *out);
void encode_functions(const struct encoder *encoder, enum function_choice choice,
                      struct buffer *out);
// Of the functions that were last encoded, counted from the first.
void encode_offsets(const struct encoder *encoder, struct buffer *out);
void encode_metadata(const struct encoder *encoder, uint64_t flags, struct buffer *out);
void encode_symbols(const struct strset *symbols, struct buffer *out);
