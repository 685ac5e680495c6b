// The gcov form of a sample profile, as create_gcov writes it for GCC. Little-endian.
//
//     "adcg", "*704", u32 0
//     u32 0xaa000000, u32 length, u32 n, n x (u32 words, name padded with NULs)
//     u32 0xac000000, u32 length, u32 n, n x (u64 head, FUNCTION)
//
//     FUNCTION  u32 name, u32 lines, u32 callees,
//               lines x (LOCATION, u32 targets, u64 count, targets x (u32 7, u64 name, u64 count)),
//               callees x (LOCATION, FUNCTION)
//     LOCATION  u32: the line offset above 16 bits of discriminator
//
// Totals are not stored. What follows the functions is about modules, and is not used.
#include "formats/sample/decoder.h"

#define TAG_NAMES UINT32_C(0xaa000000)
#define TAG_FUNCTIONS UINT32_C(0xac000000)

enum { HEADER_SIZE = 12, INDIRECT_CALL_HISTOGRAM = 7 };

struct parser {
    struct decoder decoder;
    struct strset sampled; // the names of top-level functions that have samples so far
    bool is_alias;         // the function in hand repeats one of those, and must not count again
};

static bool parse_tag(struct decoder *decoder, uint32_t tag, uint32_t *count) {
    if (cursor_u32(&decoder->in) != tag)
        return decoder_reject(decoder, SAMPLE_MALFORMED ": a section has the wrong tag");
    cursor_u32(&decoder->in);
    *count = cursor_u32(&decoder->in);
    return decoder_check(decoder);
}

static bool parse_names(struct decoder *decoder) {
    struct sample_reader *reader = decoder->reader;
    uint32_t count = 0;
    if (!parse_tag(decoder, TAG_NAMES, &count))
        return false;
    while (count--) {
        uint32_t words = cursor_u32(&decoder->in);
        const char *text = cursor_take(&decoder->in, words, 4);
        if (!text || !words)
            return decoder_reject(decoder, SAMPLE_TRUNCATED);
        const struct sample_name *name =
            name_of_symbol(reader->names, (struct str){text, strnlen(text, 4 * (size_t)words)});
        if (!name || !vec_push(&reader->name_table, name))
            return fail_memory(decoder->error);
    }
    return true;
}

static bool look_up(struct decoder *decoder, uint64_t index, const struct sample_name **name) {
    if (decoder->in.failed || index >= decoder->reader->name_table.count)
        return decoder_reject(decoder, SAMPLE_BAD_NAME);
    *name = decoder->reader->name_table.items[index];
    return true;
}

static uint64_t take_location(struct cursor *in) {
    uint32_t packed = cursor_u32(in);
    return location_make(packed >> 16, packed & 0xffff);
}

static bool push(struct parser *parser, struct sample_node node) {
    return (parser->is_alias && node.kind != NODE_FUNCTION) ||
           sample_stage_push(&parser->decoder.reader->stage, node) ||
           fail_memory(parser->decoder.error);
}

static bool parse_line(struct parser *parser, uint16_t depth, uint64_t *total) {
    struct decoder *decoder = &parser->decoder;
    struct sample_node line = {take_location(&decoder->in), .depth = depth, .kind = NODE_LINE};
    uint32_t targets = cursor_u32(&decoder->in);
    line.count = cursor_u64(&decoder->in);
    *total = parser->is_alias ? 0 : saturating_add(*total, line.count);
    bool ok = decoder_check(decoder) && push(parser, line);
    while (ok && targets--) {
        struct sample_node target = {.depth = (uint16_t)(depth + 1), .kind = NODE_TARGET};
        if (cursor_u32(&decoder->in) != INDIRECT_CALL_HISTOGRAM)
            return decoder_reject(decoder, SAMPLE_MALFORMED ": a histogram is not of calls");
        ok = look_up(decoder, cursor_u64(&decoder->in), &target.name);
        target.count = cursor_u64(&decoder->in);
        ok = ok && decoder_check(decoder) && push(parser, target);
    }
    return ok;
}

// Reads what follows the name of the staged function at `index`, and sets its total.
static bool parse_body(struct parser *parser, size_t index, uint16_t depth) {
    struct decoder *decoder = &parser->decoder;
    node_vec *nodes = &decoder->reader->stage.nodes;
    uint32_t lines = cursor_u32(&decoder->in), callees = cursor_u32(&decoder->in);
    uint64_t total = 0;
    while (lines--)
        if (!parse_line(parser, depth, &total))
            return false;
    if (callees && depth > MAX_INLINE_DEPTH)
        return sample_too_deep("offset", decoder->in.pos, decoder->error);
    while (callees--) {
        struct sample_node callee = {take_location(&decoder->in), .depth = depth,
                                     .kind = NODE_FUNCTION};
        size_t at = nodes->count;
        if (!look_up(decoder, cursor_u32(&decoder->in), &callee.name) || !push(parser, callee) ||
            !parse_body(parser, at, (uint16_t)(depth + 1)))
            return false;
        total = saturating_add(total, nodes->items[at].count);
    }
    nodes->items[index].count = total;
    return decoder_check(decoder);
}

static bool parse_function(struct parser *parser) {
    struct decoder *decoder = &parser->decoder;
    struct sample_stage *stage = &decoder->reader->stage;
    uint64_t head = cursor_u64(&decoder->in);
    size_t index = stage->nodes.count;
    const struct sample_name *name;
    if (!look_up(decoder, cursor_u32(&decoder->in), &name))
        return false;
    if (!sample_stage_begin(stage, name, 0, head, 0))
        return fail_memory(decoder->error);
    struct str key = {(const char *)&name->id, sizeof name->id};
    parser->is_alias = strset_find(&parser->sampled, key, NULL);
    return parse_body(parser, index, 1) &&
           (!stage->nodes.items[index].count || strset_add(&parser->sampled, key, NULL) ||
            fail_memory(decoder->error));
}

bool sample_read_gcc(struct sample_reader *reader, struct source *source, struct error *error) {
    struct str bytes;
    if (!source_view(source, 0, source->size, &bytes, error))
        return false;
    struct parser parser = {.decoder = {reader, cursor_little_endian(bytes), .error = error}};
    uint32_t count = 0;
    cursor_take(&parser.decoder.in, HEADER_SIZE, 1);
    bool ok = parse_names(&parser.decoder) && parse_tag(&parser.decoder, TAG_FUNCTIONS, &count);
    while (ok && count--)
        ok = parse_function(&parser);
    strset_free(&parser.sampled);
    return ok;
}
