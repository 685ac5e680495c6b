#include "ui/profile_keys.h"

#include "profile/build_ids.h"

void document_format_and_version(struct document *document, const struct format *format,
                                 uint32_t version) {
    document_string(document, "format", format && format != &FORMAT_EMPTY ? format->name : NULL);
    if (version)
        document_number(document, "version", version);
    else
        document_null(document, "version");
}

void document_build_ids(struct document *document, struct str build_ids) {
    struct buffer hex = {0};
    document_inline_list(document, "binary_ids");
    for (struct str id; build_ids_next(&build_ids, &id); hex.size = 0) {
        buffer_put_hex_bytes(&hex, id);
        document_text(document, NULL, buffer_str(&hex));
    }
    document_end(document);
    document->out->failed |= hex.failed;
    buffer_free(&hex);
}
