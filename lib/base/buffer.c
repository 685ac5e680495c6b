#include "base/buffer.h"

#include "base/memory.h"

#include <stdarg.h>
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

void buffer_put_zeros(struct buffer *buffer, size_t count) {
    char *room = count ? buffer_room(buffer, count) : NULL;
    if (room) {
        memset(room, 0, count);
        buffer->size += count;
    }
}

void buffer_put_uleb128(struct buffer *buffer, uint64_t value) {
    char *room = buffer_room(buffer, 10), *at = room;
    if (!room)
        return;
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    buffer->size += (size_t)(at - room);
}

void buffer_put_decimal(struct buffer *buffer, uint64_t value) {
    enum { MOST = 20 };
    char *room = buffer_room(buffer, MOST);
    if (!room)
        return;
    if (value < 10) {
        *room = (char)('0' + value);
        buffer->size++;
        return;
    }
    // Twice as long as needed, so that the copy has a fixed size.
    char digits[2 * MOST] = {0}, *first = digits + MOST;
    for (; value; value /= 10)
        *--first = (char)('0' + value % 10);
    memcpy(room, first, MOST);
    buffer->size += (size_t)(digits + MOST - first);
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

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    for (size_t wanted = 128; buffer_room(buffer, wanted);) {
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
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
