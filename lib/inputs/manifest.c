#include "inputs/manifest.h"

#include "base/numbers.h"
#include "base/text.h"

#include <yaml.h>

struct parser {
    struct manifest *manifest;
    const char *name;
    struct str text;
    yaml_document_t document;
    struct error *error;
    size_t bare_line; // of the first input with neither weight nor share, or 0
    bool has_shares;
};

#define refuse(parser, line, format, ...)                                                         \
    fail((parser)->error, ERROR_DAMAGED, "%s: line %zu: " format, (parser)->name, (size_t)(line), \
         __VA_ARGS__)

static size_t line_of(const yaml_node_t *node) {
    return node->start_mark.line + 1;
}

static bool is_indented_with_tab(struct str text, size_t line) {
    for (; line > 1; line--)
        text_split(&text, '\n');
    while (str_starts_with(text, STR(" ")))
        text = str_skip(text, 1);
    return str_starts_with(text, STR("\t"));
}

static bool refuse_syntax(const struct parser *parser, const yaml_parser_t *yaml) {
    if (yaml->error == YAML_MEMORY_ERROR || !yaml->problem)
        return fail_memory(parser->error);
    size_t line = yaml->problem_mark.line + 1;
    // A fault in the encoding comes with an offset alone.
    for (size_t i = 0;
         yaml->error == YAML_READER_ERROR && i < MIN(yaml->problem_offset, parser->text.size); i++)
        line += parser->text.data[i] == '\n';
    // libyaml would often speak only of "a character", and this one cannot be seen.
    if (yaml->error == YAML_SCANNER_ERROR && is_indented_with_tab(parser->text, line))
        return refuse(parser, line, "%s", "this is not valid YAML: indent with spaces, not tabs");
    return refuse(parser, line, "this is not valid YAML: %s%s%s", yaml->problem,
                  yaml->context ? " " : "", yaml->context ? yaml->context : "");
}

struct census {
    int depth, references, documents;
};

static bool count_event(const struct parser *parser, const yaml_event_t *event,
                        struct census *census) {
    size_t line = event->start_mark.line + 1;
    yaml_event_type_t type = event->type;
    census->depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
    census->depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
    census->references +=
        type == YAML_ALIAS_EVENT || (type == YAML_SCALAR_EVENT && event->data.scalar.anchor) ||
        (type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.anchor) ||
        (type == YAML_MAPPING_START_EVENT && event->data.mapping_start.anchor);
    // A closing "---" with nothing after it is harmless.
    bool has_content =
        type == YAML_SCALAR_EVENT ? event->data.scalar.length > 0 : census->depth > 0;
    census->documents += type == YAML_DOCUMENT_START_EVENT;
    if (census->depth > MAX_MANIFEST_DEPTH)
        return refuse(parser, line, "lists and maps nest more than %d deep", MAX_MANIFEST_DEPTH);
    if (census->references > MAX_MANIFEST_ALIASES)
        return refuse(parser, line, "there are more than %d anchors and aliases",
                      MAX_MANIFEST_ALIASES);
    return census->documents < 2 || !has_content ||
           refuse(parser, line, "%s", "a manifest is one YAML document");
}

// Before anything is built, since libyaml takes quadratic time over deep nesting and many anchors.
static bool check_limits(struct parser *parser, yaml_parser_t *yaml) {
    struct census census = {0};
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(yaml, &event))
            return refuse_syntax(parser, yaml);
        bool ok = count_event(parser, &event, &census);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (!ok)
            return false;
    }
    return true;
}

static bool load(struct parser *parser, yaml_parser_t *yaml) {
    return yaml_parser_load(yaml, &parser->document) || refuse_syntax(parser, yaml);
}

static bool pass_over_text(struct parser *parser, bool (*pass)(struct parser *, yaml_parser_t *)) {
    yaml_parser_t yaml;
    if (!yaml_parser_initialize(&yaml))
        return fail_memory(parser->error);
    yaml_parser_set_input_string(&yaml, (const unsigned char *)parser->text.data,
                                 parser->text.size);
    bool ok = pass(parser, &yaml);
    yaml_parser_delete(&yaml);
    return ok;
}

// Empty for a list or a map. It has a NUL after it.
static struct str scalar_of(const yaml_node_t *node) {
    if (node->type != YAML_SCALAR_NODE)
        return STR("");
    return (struct str){(const char *)node->data.scalar.value, node->data.scalar.length};
}

// Finds the value of each of `keys`, or leaves it NULL. `expected` names them for errors.
static bool read_map(struct parser *parser, const yaml_node_t *map, const char *const *keys,
                     size_t count, const char *expected, const yaml_node_t **values) {
    if (map->type != YAML_MAPPING_NODE)
        return refuse(parser, line_of(map), "expected a map with %s", expected);
    for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start;
         pair < map->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&parser->document, pair->key);
        size_t index = 0;
        while (index < count && !str_equal(scalar_of(key), str_from(keys[index])))
            index++;
        if (index == count)
            return refuse(parser, line_of(key), "unknown key '%.60s': expected %s",
                          scalar_of(key).data, expected);
        if (values[index])
            return refuse(parser, line_of(key), "'%s' is given twice", keys[index]);
        values[index] = yaml_document_get_node(&parser->document, pair->value);
    }
    return true;
}

static bool read_entry(struct parser *parser, const yaml_node_t *node) {
    enum { PATH, WEIGHT, SHARE, KEYS };
    static const char *const keys[KEYS] = {"path", "weight", "share"};
    const yaml_node_t *values[KEYS] = {0};
    if (node->type == YAML_SCALAR_NODE)
        values[PATH] = node;
    else if (!read_map(parser, node, keys, KEYS, "'path', and 'weight' or 'share'", values))
        return false;
    struct str path = values[PATH] ? scalar_of(values[PATH]) : STR("");
    if (!path.size || strlen(path.data) != path.size)
        return refuse(parser, line_of(node), "%s", "an input needs one 'path'");
    if (values[WEIGHT] && values[SHARE])
        return refuse(parser, MAX(line_of(values[WEIGHT]), line_of(values[SHARE])), "%s",
                      "an input has a 'weight' or a 'share', not both");

    struct manifest_entry entry = {arena_copy(&parser->manifest->text, path), 1, 0,
                                   line_of(values[PATH])};
    if (values[WEIGHT] &&
        (!parse_decimal(text_trim(scalar_of(values[WEIGHT])), &entry.weight) || !entry.weight))
        return refuse(parser, line_of(values[WEIGHT]),
                      "the weight must be a positive integer, not '%.60s'",
                      scalar_of(values[WEIGHT]).data);
    bool is_percent;
    if (values[SHARE] && (!parse_proportion(scalar_of(values[SHARE]), &entry.share, &is_percent) ||
                          entry.share <= 0))
        return refuse(parser, line_of(values[SHARE]),
                      "the share must be a positive number such as 60 or 12.5, not '%.60s'",
                      scalar_of(values[SHARE]).data);
    parser->has_shares |= values[SHARE] != NULL;
    if (!values[WEIGHT] && !values[SHARE] && !parser->bare_line)
        parser->bare_line = entry.line;
    // More likely than not, its share was forgotten.
    if (parser->has_shares && parser->bare_line)
        return refuse(parser, parser->bare_line, "%s",
                      "beside shares, an input needs a 'share' or a 'weight'");
    return (entry.path && vec_push(&parser->manifest->entries, entry)) ||
           fail_memory(parser->error);
}

static bool read_root(struct parser *parser) {
    static const char *const keys[] = {"inputs"};
    const yaml_node_t *root = yaml_document_get_root_node(&parser->document), *inputs = NULL;
    if (root && !read_map(parser, root, keys, 1, "'inputs'", &inputs))
        return false;
    if (!inputs || inputs->type != YAML_SEQUENCE_NODE ||
        inputs->data.sequence.items.start == inputs->data.sequence.items.top)
        return refuse(parser, inputs ? line_of(inputs) : 1, "%s",
                      "'inputs' must be a list of at least one input");
    for (const yaml_node_item_t *item = inputs->data.sequence.items.start;
         item < inputs->data.sequence.items.top; item++)
        if (!read_entry(parser, yaml_document_get_node(&parser->document, *item)))
            return false;
    return true;
}

bool manifest_parse(struct manifest *manifest, struct str text, const char *name,
                    struct error *error) {
    struct parser parser = {manifest, name, text.size ? text : STR(""), .error = error};
    if (!pass_over_text(&parser, check_limits) || !pass_over_text(&parser, load))
        return false;
    bool ok = read_root(&parser);
    yaml_document_delete(&parser.document);
    return ok;
}

void manifest_free(struct manifest *manifest) {
    vec_free(&manifest->entries);
    arena_free(&manifest->text);
}
