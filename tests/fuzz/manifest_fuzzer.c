// Manifests. No path in them is opened.
#include "base/escape.h"
#include "fuzz.h"
#include "inputs/manifest.h"

#include <inttypes.h>
#include <math.h>

// YAML has characters that must be escaped, and so every one is.
static void put_quoted(struct buffer *out, struct str text) {
    buffer_put_char(out, '"');
    for (size_t length; text.size; text = str_skip(text, length)) {
        length = utf8_length(text);
        require(length);
        uint32_t code = (uint8_t)text.data[0] & (length == 1 ? 0x7fU : 0x7fU >> length);
        for (size_t i = 1; i < length; i++)
            code = code << 6 | (text.data[i] & 0x3f);
        buffer_printf(out, "\\U%08" PRIx32, code);
    }
    buffer_put_char(out, '"');
}

static void read_back(const struct manifest *manifest) {
    struct buffer text = {0};
    buffer_put_text(&text, "inputs:\r\n");
    VEC_FOR (entry, &manifest->entries) {
        require(*entry->path && entry->weight && entry->line);
        require(isfinite(entry->share) && entry->share >= 0);
        buffer_put_text(&text, "- path: ");
        put_quoted(&text, str_from(entry->path));
        buffer_printf(&text, "\r\n  weight: %" PRIu64 "\r\n", entry->weight);
    }
    struct manifest again = {0};
    struct error error;
    require(manifest_parse(&again, buffer_str(&text), "again", &error));
    require(again.entries.count == manifest->entries.count);
    for (size_t i = 0; i < again.entries.count; i++) {
        const struct manifest_entry *a = &manifest->entries.items[i], *b = &again.entries.items[i];
        require(strcmp(a->path, b->path) == 0 && a->weight == b->weight);
    }
    manifest_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct manifest manifest = {0};
    struct error error;
    if (manifest_parse(&manifest, (struct str){(const char *)data, size}, "manifest", &error))
        read_back(&manifest);
    else
        require(str_starts_with(str_from(error.text), STR("manifest: line ")));
    manifest_free(&manifest);
    return 0;
}
