// The text form of a sample profile. Each space of indentation is one level of inlining.
//
//     main:184019:12                  NAME:TOTAL:HEAD, or [main:3 @ callee]:TOTAL:HEAD
//      4.2: 534 puts:500 exit:34      LINE[.DISCRIMINATOR]: SAMPLES [TARGET:CALLS]...
//      4.2: vtables _ZTV4Leaf:500
//      10: helper:1000                an inlined call, with its total
//       1: 1000
//       !CFGChecksum: 7               metadata ends a function
//      !Attributes: 1
//
// Names need not be mangled, so they may hold spaces and colons.
#include "base/numbers.h"
#include "base/text.h"
#include "formats/sample/reader.h"
#include "io/line_window.h"

#define EXPECTED_HEAD "Expected 'mangled_name:NUM:NUM', found "
#define EXPECTED_LINE "Expected 'NUM[.NUM]: NUM[ mangled_name:NUM]*', found "

enum { MOST_QUOTED = 200 };

struct parser {
    struct sample_reader *reader;
    struct error *error;
    struct str line;
    uint64_t number;
    VEC(size_t) open;    // the nodes of the functions that the line may belong to, outermost first
    size_t closed_depth; // the indentation of the last metadata, until another function starts
};

static bool reject(struct parser *parser, const char *cause) {
    error_set_damage(parser->error, "line", parser->number, "%s%.*s", cause,
                     (int)MIN(parser->line.size, MOST_QUOTED), parser->line.data);
    return false;
}

// Takes digits off the front of `rest`.
static inline bool take_number(struct str *rest, uint64_t *value) {
    enum { SAFE_DIGITS = 19 };
    size_t size = 0;
    uint64_t number = 0;
    for (; size < rest->size && is_digit(rest->data[size]); size++)
        number = number * 10 + (uint64_t)(rest->data[size] - '0');
    if (!size || (size > SAFE_DIGITS && !parse_decimal((struct str){rest->data, size}, &number)))
        return false;
    *rest = str_skip(*rest, size);
    *value = number;
    return true;
}

static inline bool take_text(struct str *rest, struct str text) {
    if (!str_starts_with(*rest, text))
        return false;
    *rest = str_skip(*rest, text.size);
    return true;
}

static inline bool take_location(struct str *rest, uint64_t *line, uint64_t *discriminator) {
    *discriminator = 0;
    return take_number(rest, line) && *line <= MAX_LINE_OFFSET &&
           (!take_text(rest, STR(".")) ||
            (take_number(rest, discriminator) && *discriminator <= UINT32_MAX));
}

// Cuts `text` at its last colon, and gives what followed.
static bool split_last(struct str *text, struct str *after) {
    const char *colon = text_find_last(*text, ':');
    if (!colon)
        return false;
    *after = str_skip(*text, (size_t)(colon - text->data) + 1);
    text->size -= after->size + 1;
    return true;
}

static bool drop_count(struct str *text, uint64_t *count) {
    struct str digits;
    return split_last(text, &digits) && take_number(&digits, count) && !digits.size;
}

// Takes ":LINE[.DISCRIMINATOR]" off the end of a frame, if it is there.
static bool drop_location(struct str *frame, uint64_t *location) {
    struct str name = *frame, rest;
    uint64_t line, discriminator;
    if (!split_last(&name, &rest) || !take_location(&rest, &line, &discriminator) || rest.size)
        return false;
    *frame = name;
    *location = location_make(line, (uint32_t)discriminator);
    return true;
}

static bool parse_context(struct parser *parser, struct str rest, const struct sample_name **name) {
    struct sample_reader *reader = parser->reader;
    reader->frames.count = 0;
    for (bool is_last = false; !is_last;) {
        const char *separator = text_find(rest, STR(" @ "));
        is_last = !separator;
        struct str text = {rest.data, is_last ? rest.size : (size_t)(separator - rest.data)};
        rest = str_skip(rest, text.size + (is_last ? 0 : 3));
        uint64_t location = 0;
        if (!drop_location(&text, &location) && !is_last && memchr(text.data, ':', text.size))
            return reject(parser, "Expected 'name:NUM[.NUM]' for each caller, found ");
        if (reader->frames.count > MAX_INLINE_DEPTH)
            return sample_too_deep("line", parser->number, parser->error);
        struct sample_frame frame = {name_of_symbol(reader->names, text), is_last ? 0 : location};
        if (!frame.function || !vec_push(&reader->frames, frame))
            return fail_memory(parser->error);
    }
    *name = name_of_context(reader->names, reader->frames.items, reader->frames.count);
    return true;
}

static bool parse_head(struct parser *parser) {
    struct sample_reader *reader = parser->reader;
    struct str text = parser->line;
    uint64_t total, head;
    bool is_first = !reader->stage.pieces.count;
    if (!drop_count(&text, &head) || !drop_count(&text, &total))
        return reject(parser, is_first ? SAMPLE_UNRECOGNIZED ": " EXPECTED_HEAD : EXPECTED_HEAD);
    bool is_context = take_text(&text, STR("["));
    if (is_context && (!text.size || text.data[--text.size] != ']'))
        return reject(parser, "Expected '[context]:NUM:NUM', found ");
    if (!is_first && is_context != !!(reader->traits & TRAIT_CONTEXTS))
        return reject(parser, "Found functions both with and without a context: ");
    reader->traits |= is_context ? TRAIT_CONTEXTS : 0;

    const struct sample_name *name = is_context ? NULL : name_of_symbol(reader->names, text);
    if (is_context && !parse_context(parser, text, &name))
        return false;
    parser->open.count = parser->closed_depth = 0;
    return (vec_push(&parser->open, reader->stage.nodes.count) &&
            sample_stage_begin(&reader->stage, name, total, head, 0)) ||
           fail_memory(parser->error);
}

static bool parse_metadata(struct parser *parser, struct str text) {
    struct sample_reader *reader = parser->reader;
    struct sample_node *function =
        &reader->stage.nodes.items[parser->open.items[parser->open.count - 1]];
    uint64_t value;
    if (take_text(&text, STR("!CFGChecksum:")) && parse_decimal(text_trim(text), &value)) {
        reader->traits |= value && !function->depth ? TRAIT_PROBES : 0;
        function->name = name_with_checksum(reader->names, function->name, value);
        return function->name || fail_memory(parser->error);
    }
    if (take_text(&text, STR("!Attributes:")) && parse_decimal(text_trim(text), &value) &&
        value <= UINT8_MAX) {
        reader->traits |= value & ATTRIBUTE_SHOULD_INLINE ? TRAIT_PREINLINED : 0;
        function->attributes = (uint8_t)value;
        return true;
    }
    return str_equal(parser->line, STR(" !Flat")) || reject(parser, EXPECTED_LINE);
}

static bool push_named(struct parser *parser, struct sample_node node, struct str name) {
    node.name = name_of_symbol(parser->reader->names, name);
    return (node.name && sample_stage_push(&parser->reader->stage, node)) ||
           fail_memory(parser->error);
}

// Adds a node like `model` for each NAME:COUNT. A name ends at the first colon that a whole number
// follows.
static bool parse_pairs(struct parser *parser, struct str rest, struct sample_node model) {
    size_t count = 0;
    for (; rest.size; count++) {
        while (rest.size && rest.data[0] == ' ')
            rest = str_skip(rest, 1);
        struct str name = rest;
        for (bool is_whole = false; !is_whole;) {
            const char *colon = memchr(rest.data, ':', rest.size);
            if (!colon)
                return reject(parser, EXPECTED_LINE);
            name.size = (size_t)(colon - name.data);
            rest = str_skip(rest, (size_t)(colon - rest.data) + 1);
            is_whole = take_number(&rest, &model.count) && (!rest.size || rest.data[0] == ' ');
        }
        if (!push_named(parser, model, name))
            return false;
    }
    sample_stage_sort_targets(&parser->reader->stage, count);
    return true;
}

static bool parse_callee(struct parser *parser, struct str text, struct sample_node node) {
    if (!drop_count(&text, &node.count))
        return reject(parser, EXPECTED_LINE);
    if (node.depth > MAX_INLINE_DEPTH)
        return sample_too_deep("line", parser->number, parser->error);
    // In a profile with contexts, LLVM writes inlined functions in brackets too.
    if (parser->reader->traits & TRAIT_CONTEXTS && text.size > 1 && text.data[0] == '[' &&
        text.data[text.size - 1] == ']')
        text = (struct str){text.data + 1, text.size - 2};
    node.kind = NODE_FUNCTION;
    parser->closed_depth = 0;
    return (vec_push(&parser->open, parser->reader->stage.nodes.count) ||
            fail_memory(parser->error)) &&
           push_named(parser, node, text);
}

static bool parse_samples(struct parser *parser, struct str text) {
    struct sample_reader *reader = parser->reader;
    uint64_t line, discriminator;
    if (!take_location(&text, &line, &discriminator) || !take_text(&text, STR(":")) || !text.size)
        return reject(parser, EXPECTED_LINE);
    reader->traits |= is_space(text.data[0]) ? 0 : TRAIT_MISSING_SPACE;
    text = str_skip(text, 1);
    struct sample_node node = {
        location_make(line, (uint32_t)discriminator & reader->discriminator_mask),
        .depth = (uint16_t)parser->open.count, .kind = NODE_LINE};
    struct str rest = text;
    if (take_number(&rest, &node.count) && (!rest.size || rest.data[0] == ' ')) {
        struct sample_node target = {.depth = (uint16_t)(node.depth + 1), .kind = NODE_TARGET};
        return (sample_stage_push(&reader->stage, node) || fail_memory(parser->error)) &&
               (!rest.size || parse_pairs(parser, rest, target));
    }
    if (!take_text(&text, STR("vtables ")))
        return parse_callee(parser, text, node);
    reader->traits |= TRAIT_VTABLES;
    node.kind = NODE_VTABLE;
    return parse_pairs(parser, text, node);
}

static bool parse_line(struct parser *parser, struct str line) {
    while (line.size && is_space(line.data[line.size - 1]))
        line.size--;
    size_t depth = 0;
    while (depth < line.size && line.data[depth] == ' ')
        depth++;
    struct str text = str_skip(line, depth);
    parser->line = line;
    if (!text.size || text_trim(text).data[0] == '#')
        return true;
    if (!depth)
        return parse_head(parser);
    if (!parser->open.count)
        return reject(parser, SAMPLE_UNRECOGNIZED ": " EXPECTED_HEAD);
    parser->open.count = MIN(parser->open.count, depth);
    if (text.data[0] == '!') {
        parser->closed_depth = depth;
        return parse_metadata(parser, text);
    }
    return depth == parser->closed_depth ? reject(parser, "Found non-metadata after metadata: ")
                                         : parse_samples(parser, text);
}

static bool parse_lines(struct parser *parser, struct lines *lines) {
    uint64_t nul_line = lines_find_nul(lines);
    while (lines->rest.size) {
        struct str line = lines_take(lines);
        parser->number = lines->number;
        if (parser->number == nul_line) {
            error_set_damage(parser->error, "line", nul_line, "Found a NUL byte in a text profile");
            return false;
        }
        if (!parse_line(parser, line))
            return false;
    }
    return true;
}

bool sample_read_text(struct sample_reader *reader, struct source *source, struct error *error) {
    struct parser parser = {reader, .error = error};
    struct line_window window;
    bool ok = line_window_open(&window, source, error);
    while (ok && window.end < source->size)
        ok = line_window_advance(&window, source, error) && parse_lines(&parser, &window.lines);
    vec_free(&parser.open);
    if (ok)
        reader->format = &FORMAT_SAMPLE_TEXT;
    return ok;
}
