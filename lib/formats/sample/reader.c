#include "formats/sample/reader.h"

#include "base/text.h"
#include "profile/family.h"

#include <inttypes.h>

// "SPROF42" and 2, as one ULEB128 number.
#define COMPACT_MAGIC "\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53"

void sample_reader_set_flow_sensitive(struct sample_reader *reader) {
    reader->traits |= TRAIT_FLOW_SENSITIVE;
    reader->discriminator_mask = UINT32_MAX >> 6 * (PASS_LAST - reader->options.last_pass);
}

bool sample_too_deep(const char *unit, uint64_t place, struct error *error) {
    return fail(error, ERROR_UNSUPPORTED,
                "calls are nested more than %d deep, which is the limit (at %s %" PRIu64 ")",
                MAX_INLINE_DEPTH, unit, place);
}

bool sample_refuse(struct profile_file *file, struct error *error) {
    struct str start;
    if (!source_view_window(&file->source, 0, &start, error))
        return false;
    if (str_starts_with(start, STR(COMPACT_MAGIC)))
        return fail(error, ERROR_UNSUPPORTED,
                    SAMPLE_UNRECOGNIZED ": it is the compact form, which LLVM dropped in release "
                                        "17; llvm-profdata 16 can convert it");
    const struct format *format = file->format;
    if (!format)
        return profile_file_refuse(file, SAMPLE_UNRECOGNIZED, REMEDY_NONE, error);
    if (format->is_unsupported)
        return fail(error, ERROR_UNSUPPORTED, SAMPLE_UNRECOGNIZED ": it is a %s profile",
                    format->name);
    return fail(error, ERROR_UNSUPPORTED, SAMPLE_UNRECOGNIZED ": it is %s",
                format->family->description);
}

bool sample_read(struct sample_reader *reader, struct profile_file *file, struct error *error) {
    struct source *source = &file->source;
    sample_stage_clear(&reader->stage);
    buffer_clear(&reader->symbols);
    reader->name_table.count = reader->context_table.count = 0;
    reader->has_summary = false;
    reader->traits = 0;
    reader->discriminator_mask = UINT32_MAX;
    reader->format = file->format;
    if (reader->format == &FORMAT_SAMPLE_EXTBINARY)
        return sample_read_extbinary(reader, file, error);
    if (reader->format == &FORMAT_SAMPLE_GCC)
        return sample_read_gcc(reader, source, error);
    if (reader->options.is_flow_sensitive)
        sample_reader_set_flow_sensitive(reader);
    if (reader->format == &FORMAT_SAMPLE_BINARY)
        return sample_read_binary(reader, source, error);
    if (reader->format == &FORMAT_EMPTY || (reader->format && reader->format->is_text))
        return sample_read_text(reader, source, error);
    return sample_refuse(file, error);
}

bool sample_reader_commit(struct sample_reader *reader, uint32_t input, uint64_t weight,
                          struct sample_sums *sums, struct strset *symbols) {
    if (reader->names->has_checksums)
        VEC_FOR (node, &reader->stage.nodes)
            if (node->kind == NODE_FUNCTION && node->name->checksum)
                name_met_in(node->name, input);
    for (struct str rest = buffer_str(&reader->symbols); symbols && rest.size;)
        if (!strset_add(symbols, text_split(&rest, '\0'), NULL))
            return false;
    return sample_sums_commit(sums, &reader->stage, input, weight);
}

void sample_reader_free(struct sample_reader *reader) {
    sample_stage_free(&reader->stage);
    buffer_free(&reader->symbols);
    vec_free(&reader->summary.rows);
    vec_free(&reader->name_table);
    vec_free(&reader->context_table);
    vec_free(&reader->frames);
}
