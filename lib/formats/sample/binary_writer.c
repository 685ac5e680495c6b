// Writes the binary and extensible binary forms: their headers, and which part follows which.
#include "formats/sample/encoder.h"
#include "formats/sample/writers.h"
#include "io/zlib_block.h"

enum { MOST_SECTIONS = 9, COMPRESSION_LEVEL = 9 };

bool sample_write_binary(const struct sample_profile *profile, size_t count,
                         const struct sample_options *options, struct output *output,
                         struct error *error) {
    (void)options;
    if (profile->traits & (TRAIT_CONTEXTS | TRAIT_PROBES))
        return fail(error, ERROR_UNSUPPORTED,
                    "Profile encoding format unsupported for writing operations: --binary cannot "
                    "hold contexts or pseudo-probes; use --extbinary or --text");
    struct encoder encoder;
    struct buffer bytes = {0};
    bytes.failed = !encoder_init(&encoder, profile, count, false);
    if (!bytes.failed) {
        encode_start(SAMPLE_MAGIC_BINARY, &bytes);
        encode_summary(&encoder, &bytes);
        encode_names(&encoder, false, &bytes);
        encode_functions(&encoder, ALL_FUNCTIONS, &bytes);
    }
    bool ok = output_flush(output, &bytes, error);
    encoder_deinit(&encoder);
    buffer_free(&bytes);
    return ok;
}

// Sections are made in the order in which they lie in the file. The header has another order, since
// a table of offsets is known only after its functions but must be read before them.
struct file {
    struct part {
        struct sample_section header;
        struct buffer bytes;
        size_t place; // in the header
    } parts[MOST_SECTIONS];
    size_t count;
};

static struct buffer *add_part(struct file *file, enum section_type type, uint64_t flags,
                               size_t place) {
    struct part *part = &file->parts[file->count++];
    *part = (struct part){{type, .flags = flags}, .place = place};
    return &part->bytes;
}

static uint64_t summary_flags(unsigned traits, const struct sample_options *options) {
    return (options->is_partial ? SUMMARY_PARTIAL : 0) |
           (traits & TRAIT_CONTEXTS ? SUMMARY_CONTEXTS : 0) |
           (traits & TRAIT_FLOW_SENSITIVE ? SUMMARY_FLOW_SENSITIVE : 0) |
           (traits & TRAIT_PREINLINED ? SUMMARY_PREINLINED : 0) |
           (options->writes_vtables ? SUMMARY_VTABLES : 0);
}

static uint64_t name_flags(const struct encoder *encoder) {
    if (encoder->profile->is_hashed)
        return NAMES_MD5 | NAMES_FIXED_MD5 |
               (encoder->profile->traits & TRAIT_HASHED_SUFFIXES ? NAMES_UNIQUE_SUFFIXES : 0);
    VEC_FOR (name, &encoder->symbols)
        if (strstr((*name)->text.data, UNIQUE_SUFFIX))
            return NAMES_UNIQUE_SUFFIXES;
    return 0;
}

static void make_parts(struct file *file, const struct encoder *encoder,
                       const struct sample_options *options) {
    const struct sample_profile *profile = encoder->profile;
    unsigned traits = profile->traits;
    uint64_t ordered = traits & TRAIT_CONTEXTS ? OFFSETS_ORDERED : 0;
    uint64_t metadata = (traits & TRAIT_PROBES ? METADATA_PROBES : 0) |
                        (traits & (TRAIT_CONTEXTS | TRAIT_PREINLINED) ? METADATA_ATTRIBUTES : 0);
    encode_summary(encoder, add_part(file, SECTION_SUMMARY, summary_flags(traits, options), 0));
    encode_names(encoder, profile->is_hashed,
                 add_part(file, SECTION_NAMES, name_flags(encoder), 1));
    if (traits & TRAIT_CONTEXTS || (options->writes_empty_contexts && !options->splits))
        encode_contexts(encoder, add_part(file, SECTION_CONTEXTS, 0, 2));
    size_t at = file->count;
    if (options->splits) {
        encode_functions(encoder, WITH_CALLEES, add_part(file, SECTION_FUNCTIONS, 0, at + 1));
        encode_offsets(encoder, add_part(file, SECTION_OFFSETS, ordered, at));
        encode_functions(encoder, WITHOUT_CALLEES,
                         add_part(file, SECTION_FUNCTIONS, SECTION_FLAT, at + 3));
        encode_offsets(encoder, add_part(file, SECTION_OFFSETS, ordered | SECTION_FLAT, at + 2));
        encode_symbols(&profile->symbols, add_part(file, SECTION_SYMBOLS, 0, at + 4));
    } else {
        encode_functions(encoder, ALL_FUNCTIONS, add_part(file, SECTION_FUNCTIONS, 0, at + 1));
        encode_symbols(&profile->symbols, add_part(file, SECTION_SYMBOLS, 0, at + 2));
        encode_offsets(encoder, add_part(file, SECTION_OFFSETS, ordered, at));
    }
    encode_metadata(encoder, metadata, add_part(file, SECTION_METADATA, metadata, file->count));
}

static bool compress_part(void *argument, size_t index, struct error *error) {
    (void)error;
    struct part *part = &((struct file *)argument)->parts[index];
    part->header.flags |= SECTION_COMPRESSED;
    if (!part->bytes.size)
        return true;
    struct buffer packed = {0};
    size_t size = part->bytes.size;
    zlib_deflate(buffer_str(&part->bytes), COMPRESSION_LEVEL, &packed);
    part->bytes.size = 0;
    buffer_put_uleb128(&part->bytes, size);
    buffer_put_uleb128(&part->bytes, packed.size);
    buffer_put(&part->bytes, buffer_str(&packed));
    part->bytes.failed |= packed.failed;
    buffer_free(&packed);
    return true;
}

static void put_header(const struct file *file, struct buffer *out) {
    struct sample_section headers[MOST_SECTIONS] = {0};
    encode_start(SAMPLE_MAGIC_EXTBINARY, out);
    buffer_put_le64(out, file->count);
    uint64_t offset = out->size + file->count * sizeof *headers;
    for (const struct part *part = file->parts; part < file->parts + file->count; part++) {
        headers[part->place] = (struct sample_section){part->header.type, part->header.flags,
                                                       offset, part->bytes.size};
        offset += part->bytes.size;
        out->failed |= part->bytes.failed;
    }
    for (const struct sample_section *header = headers; header < headers + file->count; header++) {
        buffer_put_le64(out, header->type);
        buffer_put_le64(out, header->flags);
        buffer_put_le64(out, header->offset);
        buffer_put_le64(out, header->size);
    }
}

bool sample_write_extbinary(const struct sample_profile *profile, size_t count,
                            const struct sample_options *options, struct output *output,
                            struct error *error) {
    struct encoder encoder;
    struct file file = {0};
    struct buffer header = {0};
    bool ok = encoder_init(&encoder, profile, count, options->writes_vtables) || fail_memory(error);
    if (ok)
        make_parts(&file, &encoder, options);
    encoder_deinit(&encoder);
    ok = ok &&
         (!options->compresses || pool_run(profile->pool, file.count, compress_part, &file, error));
    put_header(&file, &header);
    ok = ok && output_flush(output, &header, error);
    for (struct part *part = file.parts; part < file.parts + file.count; part++) {
        ok = ok && output_flush(output, &part->bytes, error);
        buffer_free(&part->bytes);
    }
    buffer_free(&header);
    return ok;
}
