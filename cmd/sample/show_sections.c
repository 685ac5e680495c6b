#include "sample/show_sections.h"

#include "formats/sample/reader.h"
#include "ui/messages.h"

#include <inttypes.h>

#define ANY_SECTION UINT64_MAX

static const struct {
    uint64_t type, flag, unless;
    const char *word;
} FLAG_WORDS[] = {
    {ANY_SECTION, SECTION_COMPRESSED, 0, "compressed"},
    {ANY_SECTION, SECTION_FLAT, 0, "flat"},
    {SECTION_NAMES, NAMES_FIXED_MD5, 0, "fixlenmd5"},
    {SECTION_NAMES, NAMES_MD5, NAMES_FIXED_MD5, "md5"},
    {SECTION_NAMES, NAMES_UNIQUE_SUFFIXES, 0, "uniq"},
    {SECTION_SUMMARY, SUMMARY_PARTIAL, 0, "partial"},
    {SECTION_SUMMARY, SUMMARY_CONTEXTS, 0, "context"},
    {SECTION_SUMMARY, SUMMARY_PREINLINED, 0, "preInlined"},
    {SECTION_SUMMARY, SUMMARY_FLOW_SENSITIVE, 0, "fs-discriminator"},
    {SECTION_OFFSETS, OFFSETS_ORDERED, 0, "ordered"},
    {SECTION_METADATA, METADATA_PROBES, 0, "probe"},
    {SECTION_METADATA, METADATA_ATTRIBUTES, 0, "attr"},
};

static const char *section_name(uint64_t type) {
    static const char *const names[] = {
        [SECTION_INVALID] = "InvalidSection",
        [SECTION_SUMMARY] = "ProfileSummarySection",
        [SECTION_NAMES] = "NameTableSection",
        [SECTION_SYMBOLS] = "ProfileSymbolListSection",
        [SECTION_OFFSETS] = "FuncOffsetTableSection",
        [SECTION_METADATA] = "FunctionMetadata",
        [SECTION_CONTEXTS] = "CSNameTableSection",
        [SECTION_FUNCTIONS] = "LBRProfileSection",
    };
    return type < COUNT_OF(names) && names[type] ? names[type] : "UnknownSection";
}

static bool has_flag(const struct sample_section *section, size_t row) {
    return (FLAG_WORDS[row].type == ANY_SECTION || FLAG_WORDS[row].type == section->type) &&
           section->flags & FLAG_WORDS[row].flag && !(section->flags & FLAG_WORDS[row].unless);
}

static void put_section(struct buffer *out, const struct sample_section *section) {
    buffer_printf(out, "%s - Offset: %" PRIu64 ", Size: %" PRIu64 ", Flags: {",
                  section_name(section->type), section->offset, section->size);
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(FLAG_WORDS); i++) {
        if (has_flag(section, i)) {
            buffer_printf(out, "%s%s", separator, FLAG_WORDS[i].word);
            separator = ",";
        }
    }
    buffer_put_text(out, "}\n");
}

static void put_sections(struct buffer *out, const section_vec *sections) {
    uint64_t total = 0, end = 0;
    VEC_FOR (section, sections) {
        put_section(out, section);
        total += section->size;
        end = MAX(end, section->offset + section->size);
    }
    buffer_printf(
        out, "Header Size: %" PRIu64 "\nTotal Sections Size: %" PRIu64 "\nFile Size: %" PRIu64 "\n",
        sections->count ? sections->items->offset : 0, total, end);
}

static void describe_sections(struct document *document, const section_vec *sections) {
    document_list(document, "sections");
    VEC_FOR (section, sections) {
        document_map(document, NULL);
        document_string(document, "name", section_name(section->type));
        document_number(document, "offset", section->offset);
        document_number(document, "size", section->size);
        document_inline_list(document, "flags");
        for (size_t i = 0; i < COUNT_OF(FLAG_WORDS); i++)
            if (has_flag(section, i))
                document_string(document, NULL, FLAG_WORDS[i].word);
        document_end(document);
        document_end(document);
    }
    document_end(document);
}

bool show_sections(struct profile_file *file, struct document *document, struct buffer *out,
                   struct error *error) {
    const struct format *format = file->format;
    if (!format || format->family != &sample_family)
        return fail(error, ERROR_UNSUPPORTED, SAMPLE_UNRECOGNIZED);
    if (format != &FORMAT_SAMPLE_EXTBINARY) {
        say_warning("-show-sec-info-only is only supported for sample profile in extbinary format "
                    "and is ignored for other formats.");
        return true;
    }
    section_vec sections = {0};
    bool ok = sample_read_sections(&file->source, &sections, error);
    if (document)
        describe_sections(document, &sections);
    else
        put_sections(out, &sections);
    vec_free(&sections);
    return ok;
}
