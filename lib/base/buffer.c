#include "base/buffer.h"

#include "base/memory.h"

#include <stdio.h>

bool buffer_grow(struct buffer *buffer, uint64_t extra) {
    if (!buffer->failed && !vec_grow(&buffer->data, &buffer->capacity, buffer->size, extra, 1))
        buffer->failed = true;
    return !buffer->failed;
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_put_uleb128(struct buffer *buffer, uint64_t value) {
    char *room = buffer_room(buffer, MAX_ULEB128_SIZE);
    if (room)
        buffer->size += (size_t)(store_uleb128(room, value) - room);
}

void buffer_put_decimal(struct buffer *buffer, uint64_t value) {
    char *room = buffer_room(buffer, MAX_DECIMAL_SIZE);
    if (room)
        buffer->size += (size_t)(store_decimal(room, value) - room);
}

void buffer_put_hex(struct buffer *buffer, uint64_t value, unsigned width) {
    unsigned count = MAX(width, (unsigned)(67 - __builtin_clzll(value | 1)) / 4);
    char *room = buffer_room(buffer, count);
    if (!room)
        return;
    for (unsigned i = count; i-- > 0; value >>= 4)
        room[i] = "0123456789abcdef"[value & 15];
    buffer->size += count;
}

void buffer_put_hex_bytes(struct buffer *buffer, struct str bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        buffer_put_hex(buffer, (uint8_t)bytes.data[i], 2);
}

// Not vasprintf: in glibc 2.36, that writes past its block if the last allocation fails.
void buffer_vprintf(struct buffer *buffer, const char *format, va_list given) {
    for (size_t wanted = 128; buffer_room(buffer, wanted);) {
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_copy(arguments, given);
        int length = vsnprintf(buffer->data + buffer->size, room, format, arguments);
        va_end(arguments);
        if (length < 0) {
            buffer->failed = true;
            return;
        }
        if ((size_t)length < room) {
            buffer->size += (size_t)length;
            return;
        }
        wanted = (size_t)length + 1;
    }
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}
