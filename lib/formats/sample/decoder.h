// Decodes the parts of binary sample profiles that format.h describes.
#pragma once

#include "base/cursor.h"
#include "formats/sample/reader.h"

// The causes are those of llvm-profdata, since scripts look for them.
#define SAMPLE_TRUNCATED "Truncated profile data"
#define SAMPLE_MALFORMED "Malformed sample profile data"
#define SAMPLE_BAD_NAME "Truncated function name table"

struct decoder {
    struct sample_reader *reader;
    struct cursor in;
    uint64_t offset; // of those bytes in the file, or of the compressed section they came from
    bool is_inflated;
    struct error *error;
};

// Fails with the place that the decoder has reached. If it has overrun, that is the cause.
void decoder_set_error(struct decoder *decoder, const char *cause) __attribute__((cold));
#define decoder_reject(decoder, cause) (decoder_set_error(decoder, cause), false)

// Fails if the decoder has overrun.
static inline bool decoder_check(struct decoder *decoder) {
    return !decoder->in.failed || decoder_reject(decoder, SAMPLE_TRUNCATED);
}

bool decode_summary(struct decoder *decoder);
bool decode_names(struct decoder *decoder, uint64_t flags);
bool decode_contexts(struct decoder *decoder);
// These go on to the end of the bytes.
bool decode_functions(struct decoder *decoder);
bool decode_metadata(struct decoder *decoder, uint64_t flags);
bool decode_symbols(struct decoder *decoder);
