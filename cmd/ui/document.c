#include "ui/document.h"

#include "base/escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yaml.h>

static int put_yaml_bytes(void *out, unsigned char *bytes, size_t size) {
    buffer_put(out, (struct str){(const char *)bytes, size});
    return 1;
}

// `is_ready` is the result of initialising the event.
static void emit(struct document *document, int is_ready, yaml_event_t *event) {
    if (is_ready && document->out->failed)
        yaml_event_delete(event);
    else if (!is_ready || !yaml_emitter_emit(document->yaml, event))
        document->out->failed = true;
}

static void emit_scalar(struct document *document, struct str text, yaml_scalar_style_t style) {
    yaml_event_t event;
    emit(document,
         text.size <= INT32_MAX &&
             yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text.data,
                                          (int)text.size, 1, 1, style),
         &event);
}

void document_open(struct document *document, enum show_format format, struct buffer *out) {
    *document = (struct document){.out = out};
    if (format == SHOW_JSON)
        return;
    document->yaml = malloc(sizeof *document->yaml);
    if (!document->yaml || !yaml_emitter_initialize(document->yaml)) {
        free(document->yaml);
        document->yaml = NULL;
        out->failed = true;
        return;
    }
    yaml_emitter_set_output(document->yaml, put_yaml_bytes, out);
    yaml_emitter_set_unicode(document->yaml, 1);
    yaml_emitter_set_width(document->yaml, -1);
    yaml_event_t event;
    emit(document, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
    emit(document, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 0), &event);
}

void document_close(struct document *document) {
    while (document->depth)
        document_end(document);
    if (document->yaml) {
        yaml_event_t event;
        emit(document, yaml_document_end_event_initialize(&event, 0), &event);
        emit(document, yaml_stream_end_event_initialize(&event), &event);
        yaml_emitter_delete(document->yaml);
        free(document->yaml);
    } else {
        buffer_put_char(document->out, '\n');
    }
    document->out->failed |= document->scratch.failed;
    buffer_free(&document->scratch);
}

static void new_json_line(struct document *document) {
    buffer_put_char(document->out, '\n');
    buffer_put_repeated(document->out, ' ', 2 * (size_t)document->depth);
}

static void start_item(struct document *document, const char *key) {
    if (!document->depth)
        return;
    if (document->yaml) {
        if (key)
            emit_scalar(document, str_from(key), YAML_PLAIN_SCALAR_STYLE);
        return;
    }
    struct document_level *level = &document->levels[document->depth - 1];
    if (level->has_items)
        buffer_put_text(document->out, level->is_inline ? ", " : ",");
    if (!level->is_inline)
        new_json_line(document);
    level->has_items = true;
    if (key) {
        buffer_put_char(document->out, '"');
        buffer_put_text(document->out, key);
        buffer_put(document->out, STR("\": "));
    }
}

static void open_level(struct document *document, const char *key, struct document_level level) {
    start_item(document, key);
    document->levels[document->depth++] = level;
    yaml_event_t event;
    yaml_sequence_style_t style =
        level.is_inline ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    if (!document->yaml)
        buffer_put_char(document->out, level.is_map ? '{' : '[');
    else if (level.is_map)
        emit(document,
             yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE),
             &event);
    else
        emit(document, yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, style), &event);
}

void document_map(struct document *document, const char *key) {
    open_level(document, key, (struct document_level){.is_map = true});
}

void document_list(struct document *document, const char *key) {
    open_level(document, key, (struct document_level){0});
}

void document_inline_list(struct document *document, const char *key) {
    open_level(document, key, (struct document_level){.is_inline = true});
}

void document_end(struct document *document) {
    struct document_level level = document->levels[--document->depth];
    if (document->yaml) {
        yaml_event_t event;
        emit(document,
             level.is_map ? yaml_mapping_end_event_initialize(&event)
                          : yaml_sequence_end_event_initialize(&event),
             &event);
        return;
    }
    if (level.has_items && !level.is_inline)
        new_json_line(document);
    buffer_put_char(document->out, level.is_map ? '}' : ']');
}

// Appends `text` as valid UTF-8 and, for JSON, with its escapes. libyaml adds those of YAML.
static void put_valid(struct buffer *out, struct str text, bool is_json) {
    while (text.size) {
        size_t length = utf8_length(text);
        uint8_t first = (uint8_t)text.data[0];
        if (!length)
            buffer_printf(out, is_json ? "\\\\x%02x" : "\\x%02x", first);
        else if (is_json && utf8_is_control(text.data, length))
            buffer_printf(out, "\\u%04x", (uint8_t)text.data[length - 1]);
        else if (is_json && (first == '"' || first == '\\'))
            buffer_printf(out, "\\%c", first);
        else
            buffer_put(out, (struct str){text.data, length});
        text = str_skip(text, MAX(length, 1));
    }
}

void document_text(struct document *document, const char *key, struct str text) {
    start_item(document, key);
    bool is_json = !document->yaml;
    if (text.size && (!text_is_plain(text) || (is_json && (memchr(text.data, '"', text.size) ||
                                                           memchr(text.data, '\\', text.size))))) {
        document->scratch.size = 0;
        put_valid(&document->scratch, text, is_json);
        text = buffer_str(&document->scratch);
    }
    if (is_json) {
        buffer_put_char(document->out, '"');
        buffer_put(document->out, text);
        buffer_put_char(document->out, '"');
    } else {
        // Always quoted, or a function named "no" or "1e3" would not come back as text.
        emit_scalar(document, text.size ? text : STR(""), YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    }
}

static void put_literal(struct document *document, const char *key, struct str literal) {
    start_item(document, key);
    if (document->yaml)
        emit_scalar(document, literal, YAML_PLAIN_SCALAR_STYLE);
    else
        buffer_put(document->out, literal);
}

void document_literal(struct document *document, const char *key, const char *literal) {
    put_literal(document, key, str_from(literal));
}

void document_number(struct document *document, const char *key, uint64_t number) {
    document->scratch.size = 0;
    buffer_put_decimal(&document->scratch, number);
    put_literal(document, key, buffer_str(&document->scratch));
}

void document_real(struct document *document, const char *key, double number) {
    // With a point and no exponent, every YAML parser takes it for a real number.
    document->scratch.size = 0;
    buffer_printf(&document->scratch, "%.6f", number);
    put_literal(document, key, isfinite(number) ? buffer_str(&document->scratch) : STR("null"));
}

void document_flag(struct document *document, const char *key, bool flag) {
    document_literal(document, key, flag ? "true" : "false");
}

void document_null(struct document *document, const char *key) {
    document_literal(document, key, "null");
}

void document_hash(struct document *document, const char *key, uint64_t hash) {
    char text[sizeof "0x" + 16];
    snprintf(text, sizeof text, "0x%016" PRIx64, hash);
    document_string(document, key, text);
}
