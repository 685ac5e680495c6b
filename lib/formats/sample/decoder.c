#include "formats/sample/decoder.h"

void decoder_set_error(struct decoder *decoder, const char *cause) {
    const struct cursor *in = &decoder->in;
    if (in->failed)
        cause = SAMPLE_TRUNCATED;
    if (decoder->is_inflated)
        error_set_damage(decoder->error, "offset", decoder->offset,
                         "%s: at byte %zu of a compressed section", cause, in->pos);
    else
        error_set_damage(decoder->error, "offset", decoder->offset + in->pos, "%s", cause);
}

static bool too_deep(struct decoder *decoder) {
    return sample_too_deep("offset", decoder->offset + (decoder->is_inflated ? 0 : decoder->in.pos),
                           decoder->error);
}

// Most numbers are one byte long.
static inline uint64_t number(struct decoder *decoder) {
    struct cursor *in = &decoder->in;
    if (in->pos < in->size && (uint8_t)in->data[in->pos] < 0x80)
        return (uint8_t)in->data[in->pos++];
    return cursor_uleb128(in);
}

// The length of a list, each of whose items takes at least a byte.
static inline bool decode_length(struct decoder *decoder, size_t *length) {
    uint64_t value = number(decoder);
    *length = (size_t)value;
    return (!decoder->in.failed && value <= decoder->in.size - decoder->in.pos) ||
           decoder_reject(decoder, SAMPLE_TRUNCATED);
}

static inline bool decode_location(struct decoder *decoder, uint32_t mask, uint64_t *location) {
    uint64_t line = number(decoder), discriminator = number(decoder);
    *location = location_make(line, (uint32_t)discriminator & mask);
    return (line <= MAX_LINE_OFFSET && discriminator <= UINT32_MAX) ||
           decoder_reject(decoder, "Illegal line offset in sample profile data");
}

static inline bool decode_name(struct decoder *decoder, const name_list *table,
                               const struct sample_name **name) {
    uint64_t index = number(decoder);
    if (index >= table->count || decoder->in.failed)
        return decoder_reject(decoder, SAMPLE_BAD_NAME);
    *name = table->items[index];
    return true;
}

static inline bool push(struct decoder *decoder, struct sample_node node) {
    return sample_stage_push(&decoder->reader->stage, node) || fail_memory(decoder->error);
}

bool decode_summary(struct decoder *decoder) {
    struct sample_summary *summary = &decoder->reader->summary;
    summary->total = number(decoder);
    summary->max_count = number(decoder);
    summary->max_head = number(decoder);
    summary->lines = number(decoder);
    summary->functions = number(decoder);
    size_t count;
    if (!decode_length(decoder, &count))
        return false;
    if (!vec_resize(&summary->rows, count))
        return fail_memory(decoder->error);
    VEC_FOR (row, &summary->rows) {
        row->cutoff = number(decoder);
        row->min_count = number(decoder);
        row->counters = number(decoder);
    }
    decoder->reader->has_summary = true;
    return decoder_check(decoder);
}

static struct str take_string(struct cursor *in) {
    size_t left = cursor_left(in), size = left ? strnlen(in->data + in->pos, left) : 0;
    const char *text = cursor_take(in, size + 1, 1);
    return text ? (struct str){text, size} : STR("");
}

bool decode_names(struct decoder *decoder, uint64_t flags) {
    struct sample_reader *reader = decoder->reader;
    struct cursor *in = &decoder->in;
    size_t count;
    if (!decode_length(decoder, &count))
        return false;
    for (reader->name_table.count = 0; count--;) {
        const struct sample_name *name =
            flags & NAMES_FIXED_MD5 ? name_of_md5(reader->names, cursor_u64(in))
            : flags & NAMES_MD5     ? name_of_md5(reader->names, number(decoder))
                                    : name_of_symbol(reader->names, take_string(in));
        if (!decoder_check(decoder))
            return false;
        if (!name || !vec_push(&reader->name_table, name))
            return fail_memory(decoder->error);
    }
    return true;
}

static bool decode_context(struct decoder *decoder) {
    struct sample_reader *reader = decoder->reader;
    size_t count;
    if (!decode_length(decoder, &count))
        return false;
    if (!count)
        return decoder_reject(decoder, SAMPLE_MALFORMED ": a context has no frames");
    if (count > MAX_INLINE_DEPTH + 1)
        return too_deep(decoder);
    if (!vec_resize(&reader->frames, count))
        return fail_memory(decoder->error);
    VEC_FOR (frame, &reader->frames)
        if (!decode_name(decoder, &reader->name_table, &frame->function) ||
            !decode_location(decoder, UINT32_MAX, &frame->location))
            return false;
    reader->frames.items[count - 1].location = 0;
    const struct sample_name *name = name_of_context(reader->names, reader->frames.items, count);
    return (name && vec_push(&reader->context_table, name)) || fail_memory(decoder->error);
}

bool decode_contexts(struct decoder *decoder) {
    size_t count;
    bool ok = decode_length(decoder, &count);
    for (decoder->reader->context_table.count = 0; ok && count--;)
        ok = decode_context(decoder);
    return ok && decoder_check(decoder);
}

// Adds a node like `model` for each name and count of a list.
static inline bool decode_pairs(struct decoder *decoder, struct sample_node model) {
    size_t count;
    if (!decode_length(decoder, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!decode_name(decoder, &decoder->reader->name_table, &model.name))
            return false;
        model.count = number(decoder);
        if (!push(decoder, model))
            return false;
    }
    if (count > 1)
        sample_stage_sort_targets(&decoder->reader->stage, count);
    return true;
}

static bool decode_lines(struct decoder *decoder, uint16_t depth) {
    size_t count;
    if (!decode_length(decoder, &count))
        return false;
    struct sample_node line = {.depth = depth, .kind = NODE_LINE};
    struct sample_node target = {.depth = (uint16_t)(depth + 1), .kind = NODE_TARGET};
    while (count--) {
        if (!decode_location(decoder, decoder->reader->discriminator_mask, &line.location))
            return false;
        line.count = number(decoder);
        if (!push(decoder, line) || !decode_pairs(decoder, target))
            return false;
    }
    return true;
}

static bool decode_vtables(struct decoder *decoder, uint16_t depth) {
    struct sample_node vtable = {.depth = depth, .kind = NODE_VTABLE};
    size_t count;
    bool ok = decode_length(decoder, &count);
    while (ok && count--)
        ok = decode_location(decoder, decoder->reader->discriminator_mask, &vtable.location) &&
             decode_pairs(decoder, vtable);
    return ok;
}

static bool decode_callee(struct decoder *decoder, uint16_t depth, struct sample_node *callee) {
    *callee = (struct sample_node){.depth = depth, .kind = NODE_FUNCTION};
    return (depth <= MAX_INLINE_DEPTH || too_deep(decoder)) &&
           decode_location(decoder, decoder->reader->discriminator_mask, &callee->location) &&
           decode_name(decoder, &decoder->reader->name_table, &callee->name);
}

// `depth` is that of the function's children.
static bool decode_body(struct decoder *decoder, uint16_t depth) {
    size_t count;
    if (!decode_lines(decoder, depth) || !decode_length(decoder, &count))
        return false;
    for (struct sample_node callee; count--;) {
        if (!decode_callee(decoder, depth, &callee))
            return false;
        callee.count = number(decoder);
        if (!push(decoder, callee) || !decode_body(decoder, (uint16_t)(depth + 1)))
            return false;
    }
    return !(decoder->reader->traits & TRAIT_VTABLES) || decode_vtables(decoder, depth);
}

static bool decode_top_name(struct decoder *decoder, const struct sample_name **name) {
    const struct sample_reader *reader = decoder->reader;
    return decode_name(
        decoder, reader->traits & TRAIT_CONTEXTS ? &reader->context_table : &reader->name_table,
        name);
}

bool decode_functions(struct decoder *decoder) {
    while (cursor_left(&decoder->in)) {
        uint64_t head = number(decoder);
        const struct sample_name *name;
        if (!decode_top_name(decoder, &name))
            return false;
        if (!sample_stage_begin(&decoder->reader->stage, name, number(decoder), head, 0))
            return fail_memory(decoder->error);
        if (!decode_body(decoder, 1))
            return false;
    }
    return decoder_check(decoder);
}

// Describes the staged node at `index`, and stages its callees.
static bool decode_facts(struct decoder *decoder, uint64_t flags, size_t index) {
    struct sample_reader *reader = decoder->reader;
    struct sample_node *node = &reader->stage.nodes.items[index];
    uint64_t checksum = flags & METADATA_PROBES ? number(decoder) : 0;
    uint64_t attributes = flags & METADATA_ATTRIBUTES ? number(decoder) : 0;
    if (attributes > UINT8_MAX)
        return decoder_reject(decoder, SAMPLE_MALFORMED ": a function has unknown attributes");
    node->attributes = (uint8_t)attributes;
    node->name = name_with_checksum(reader->names, node->name, checksum);
    if (!node->name)
        return fail_memory(decoder->error);
    if (reader->traits & TRAIT_CONTEXTS)
        return true;
    size_t count;
    uint16_t depth = (uint16_t)(node->depth + 1);
    bool ok = decode_length(decoder, &count);
    for (struct sample_node callee; ok && count--;)
        ok = decode_callee(decoder, depth, &callee) && push(decoder, callee) &&
             decode_facts(decoder, flags, reader->stage.nodes.count - 1);
    return ok;
}

// Metadata is staged as functions without samples, which the commit adds to those with.
bool decode_metadata(struct decoder *decoder, uint64_t flags) {
    struct sample_stage *stage = &decoder->reader->stage;
    while (cursor_left(&decoder->in)) {
        const struct sample_name *name;
        size_t index = stage->nodes.count;
        if (!decode_top_name(decoder, &name))
            return false;
        if (!sample_stage_begin(stage, name, 0, 0, 0))
            return fail_memory(decoder->error);
        stage->pieces.items[stage->pieces.count - 1].only_describes = true;
        if (!decode_facts(decoder, flags, index))
            return false;
    }
    return decoder_check(decoder);
}

bool decode_symbols(struct decoder *decoder) {
    struct cursor *in = &decoder->in;
    in->pos = in->size;
    if (in->size && in->data[in->size - 1])
        return decoder_reject(decoder, SAMPLE_MALFORMED ": the last symbol has no end");
    buffer_put(&decoder->reader->symbols, (struct str){in->data, in->size});
    return !decoder->reader->symbols.failed || fail_memory(decoder->error);
}
