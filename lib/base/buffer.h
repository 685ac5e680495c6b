// Builds bytes in memory. A failed allocation sticks, so a writer checks `failed` once at its end.
#pragma once

#include "base/bytes.h"
#include "os/os.h"

#include <stdarg.h>

// All zeros is an empty buffer.
struct buffer {
    char *data;
    size_t size, capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, uint64_t extra);
void buffer_free(struct buffer *buffer);

static inline void buffer_clear(struct buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
}

// Room for `extra` (> 0) bytes at the end, or NULL. The caller adds what it uses to `size`.
static inline char *buffer_room(struct buffer *buffer, uint64_t extra) {
    if (extra > buffer->capacity - buffer->size && !buffer_grow(buffer, extra))
        return NULL;
    return buffer->data + buffer->size;
}

static inline struct str buffer_str(const struct buffer *buffer) {
    return (struct str){buffer->data ? buffer->data : "", buffer->size};
}

static inline void buffer_put(struct buffer *buffer, struct str bytes) {
    char *room = bytes.size ? buffer_room(buffer, bytes.size) : NULL;
    if (room) {
        memcpy(room, bytes.data, bytes.size);
        buffer->size += bytes.size;
    }
}

static inline void buffer_put_text(struct buffer *buffer, const char *text) {
    buffer_put(buffer, str_from(text));
}

static inline void buffer_put_char(struct buffer *buffer, char c) {
    buffer_put(buffer, (struct str){&c, 1});
}

static inline void buffer_put_le64(struct buffer *buffer, uint64_t value) {
    value = load_le64(&value);
    buffer_put(buffer, (struct str){(const char *)&value, sizeof value});
}

static inline void buffer_put_repeated(struct buffer *buffer, char c, size_t count) {
    char *room = count ? buffer_room(buffer, count) : NULL;
    if (room) {
        memset(room, c, count);
        buffer->size += count;
    }
}

void buffer_put_uleb128(struct buffer *buffer, uint64_t value);
void buffer_put_decimal(struct buffer *buffer, uint64_t value);
// In lower case, with zeros in front up to `width` (at most 16) digits.
void buffer_put_hex(struct buffer *buffer, uint64_t value, unsigned width);
void buffer_put_hex_bytes(struct buffer *buffer, struct str bytes);
// Both leave a NUL after the text, unless they fail.
void buffer_vprintf(struct buffer *buffer, const char *format, va_list given)
    OS_PRINTF_FORMAT(2, 0);
void buffer_printf(struct buffer *buffer, const char *format, ...) OS_PRINTF_FORMAT(2, 3);
