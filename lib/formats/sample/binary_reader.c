// Reads the binary and extensible binary forms: their headers, and which part follows which.
#include "formats/sample/decoder.h"
#include "io/zlib_block.h"

#include <inttypes.h>

enum { LONGEST_START = 32 }; // magic, version and number of sections

static bool view(struct source *source, uint64_t offset, uint64_t size, struct decoder *decoder) {
    struct str bytes;
    if (!source_view(source, offset, size, &bytes, decoder->error))
        return false;
    decoder->in = cursor_little_endian((struct str){bytes.data, (size_t)size});
    decoder->offset = offset;
    return true;
}

static bool decode_version(struct decoder *decoder) {
    cursor_uleb128(&decoder->in); // the magic, by which the format was told
    uint64_t version = cursor_uleb128(&decoder->in);
    return decoder_check(decoder) &&
           (version == SAMPLE_VERSION ||
            fail(decoder->error, ERROR_UNSUPPORTED,
                 "Unsupported sample profile format version %" PRIu64 ": only %d can be read",
                 version, SAMPLE_VERSION));
}

bool sample_read_binary(struct sample_reader *reader, struct source *source, struct error *error) {
    struct decoder decoder = {reader, .error = error};
    if (!view(source, 0, source->size, &decoder) || !decode_version(&decoder) ||
        !decode_summary(&decoder) || !decode_names(&decoder, 0) || !decode_functions(&decoder))
        return false;
    // Nothing else would show that the file was cut between two functions.
    return reader->stage.pieces.count >= reader->summary.functions ||
           decoder_reject(&decoder, SAMPLE_TRUNCATED ": the summary counts more functions");
}

static bool check_section(const struct sample_section *section, uint64_t file_size,
                          uint64_t *unclaimed, struct decoder *decoder) {
    if (section->size &&
        (section->offset > file_size || section->size > file_size - section->offset)) {
        error_set_damage(decoder->error, "offset", file_size,
                         SAMPLE_TRUNCATED ": a section of %" PRIu64
                                          " bytes starts at offset %" PRIu64,
                         section->size, section->offset);
        return false;
    }
    if (section->size > *unclaimed)
        return decoder_reject(decoder, SAMPLE_MALFORMED ": sections overlap");
    *unclaimed -= section->size;
    return true;
}

bool sample_read_sections(struct source *source, section_vec *sections, struct error *error) {
    struct decoder decoder = {.error = error};
    struct cursor *in = &decoder.in;
    if (!view(source, 0, MIN(source->size, LONGEST_START), &decoder) || !decode_version(&decoder))
        return false;
    uint64_t count = cursor_u64(in), start = in->pos, unclaimed = source->size;
    if (in->failed || count > (source->size - start) / sizeof(struct sample_section)) {
        error_set_damage(error, "offset", start,
                         SAMPLE_TRUNCATED ": the list of sections is cut off");
        return false;
    }
    if (!view(source, start, count * sizeof(struct sample_section), &decoder))
        return false;
    while (count--) {
        struct sample_section section;
        section.type = cursor_u64(in);
        section.flags = cursor_u64(in);
        section.offset = cursor_u64(in);
        section.size = cursor_u64(in);
        if (!check_section(&section, source->size, &unclaimed, &decoder))
            return false;
        if (!vec_push(sections, section))
            return fail_memory(error);
    }
    return true;
}

// Points the decoder at the content of the compressed section that it holds.
static bool inflate_section(struct decoder *decoder, struct buffer *plain) {
    struct cursor *in = &decoder->in;
    uint64_t size = cursor_uleb128(in), packed_size = cursor_uleb128(in);
    if (in->failed || packed_size > cursor_left(in))
        return decoder_reject(decoder, SAMPLE_TRUNCATED);
    enum inflate_result result = INFLATE_DAMAGED;
    if (zlib_size_is_possible(packed_size, size))
        result = buffer_room(plain, MAX(size, 1))
                     ? zlib_inflate((struct str){in->data + in->pos, (size_t)packed_size},
                                    plain->data, (size_t)size)
                     : INFLATE_NO_MEMORY;
    if (result != INFLATE_OK)
        return result == INFLATE_NO_MEMORY ? fail_memory(decoder->error)
                                           : decoder_reject(decoder, "Uncompress failure");
    *in = cursor_little_endian((struct str){plain->data, (size_t)size});
    decoder->is_inflated = true;
    return true;
}

static bool take_summary_flags(struct decoder *decoder, uint64_t flags) {
    struct sample_reader *reader = decoder->reader;
    if (reader->stage.pieces.count && flags & SUMMARY_CONTEXTS &&
        !(reader->traits & TRAIT_CONTEXTS))
        return decoder_reject(decoder, SAMPLE_MALFORMED ": contexts are announced too late");
    reader->traits |= (flags & SUMMARY_CONTEXTS ? TRAIT_CONTEXTS : 0) |
                      (flags & SUMMARY_PREINLINED ? TRAIT_PREINLINED : 0) |
                      (flags & SUMMARY_VTABLES ? TRAIT_VTABLES : 0);
    if (flags & SUMMARY_FLOW_SENSITIVE)
        sample_reader_set_flow_sensitive(reader);
    return true;
}

static bool decode_section(struct decoder *decoder, const struct sample_section *section) {
    uint64_t flags = section->flags, md5 = flags & (NAMES_MD5 | NAMES_FIXED_MD5);
    switch (section->type) {
    case SECTION_SUMMARY:
        return take_summary_flags(decoder, flags) && decode_summary(decoder);
    case SECTION_NAMES:
        decoder->reader->traits |= md5 && flags & NAMES_UNIQUE_SUFFIXES ? TRAIT_HASHED_SUFFIXES : 0;
        return decode_names(decoder, md5);
    case SECTION_CONTEXTS:
        return decode_contexts(decoder);
    case SECTION_FUNCTIONS:
        return decode_functions(decoder);
    case SECTION_METADATA:
        decoder->reader->traits |= flags & METADATA_PROBES ? TRAIT_PROBES : 0;
        return decode_metadata(decoder, flags);
    case SECTION_SYMBOLS:
        return decode_symbols(decoder);
    default:
        // Offsets only help compilers to skip functions, and the format lets others be ignored.
        decoder->in.pos = decoder->in.size;
        return true;
    }
}

bool sample_read_extbinary(struct sample_reader *reader, struct profile_file *file,
                           struct error *error) {
    struct source *source = &file->source;
    section_vec sections = {0};
    struct buffer plain = {0};
    bool ok = sample_read_sections(source, &sections, error);
    uint64_t end = 0;
    VEC_FOR (section, &sections) {
        if (!ok || !section->size)
            continue;
        end = MAX(end, section->offset + section->size);
        struct decoder decoder = {reader, .error = error};
        ok = view(source, section->offset, section->size, &decoder) &&
             (!(section->flags & SECTION_COMPRESSED) || inflate_section(&decoder, &plain)) &&
             decode_section(&decoder, section) &&
             (!cursor_left(&decoder.in) ||
              decoder_reject(&decoder, SAMPLE_MALFORMED ": a section has bytes left over"));
    }
    buffer_free(&plain);
    vec_free(&sections);
    return ok && (!end || profile_file_check_end(file, end, error));
}
