#include "api/status.h"

#include "base/escape.h"

enum profmerge_status status_of_kind(enum error_kind kind) {
    static const enum profmerge_status statuses[] = {
        [ERROR_NONE] = PROFMERGE_OK,
        [ERROR_DAMAGED] = PROFMERGE_DAMAGED,
        [ERROR_UNSUPPORTED] = PROFMERGE_UNSUPPORTED,
        [ERROR_FILE] = PROFMERGE_FILE,
        [ERROR_RESOURCES] = PROFMERGE_RESOURCES,
        [ERROR_USAGE] = PROFMERGE_INVALID,
    };
    return statuses[kind];
}

// Cuts between characters.
static void copy_message(struct profmerge_error *out, struct str text) {
    size_t size = MIN(text.size, sizeof out->message - 1);
    while (size < text.size && !utf8_length(str_skip(text, size)))
        size--;
    memcpy(out->message, text.data, size);
    out->message[size] = '\0';
}

enum profmerge_status status_report(struct profmerge_error *out, enum profmerge_status status,
                                    const char *text) {
    if (!out)
        return status;
    out->status = status;
    struct buffer escaped = {0};
    buffer_put_escaped(&escaped, str_from(text));
    copy_message(out, escaped.failed ? STR("out of memory") : buffer_str(&escaped));
    buffer_free(&escaped);
    return status;
}

const char *message_keep(struct strset *messages, const struct str *parts, size_t count) {
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_put_text(&text, i ? ": " : "");
        buffer_put_escaped(&text, parts[i]);
    }
    uint32_t id;
    bool ok = !text.failed && strset_add(messages, buffer_str(&text), &id);
    buffer_free(&text);
    return ok ? messages->strings.items[id].data : NULL;
}
