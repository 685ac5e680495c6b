// Reads fields from bytes in memory. The first overrun sticks and later reads give zeros, so a
// header is read straight through and checked once. Loops driven by the input must test `failed`.
#pragma once

#include "base/bytes.h"

struct cursor {
    const char *data;
    size_t size, pos; // pos <= size; after a failure, where it happened
    bool swap;        // the data's byte order is not the host's
    bool failed;
};

static inline struct cursor cursor_little_endian(struct str bytes) {
    return (struct cursor){.data = bytes.data, .size = bytes.size, .swap = HOST_IS_BIG_ENDIAN};
}

static inline size_t cursor_left(const struct cursor *c) {
    return c->failed ? 0 : c->size - c->pos;
}

// Returns `count` items of `width` (> 0) bytes in place, or NULL once failed.
static inline const char *cursor_take(struct cursor *c, uint64_t count, size_t width) {
    if (c->failed || count > (c->size - c->pos) / width) {
        c->failed = true;
        return NULL;
    }
    const char *items = c->data + c->pos;
    c->pos += (size_t)count * width;
    return items;
}

static inline uint32_t cursor_u32(struct cursor *c) {
    const char *bytes = cursor_take(c, 1, sizeof(uint32_t));
    return bytes ? load_u32(bytes, c->swap) : 0;
}

static inline uint64_t cursor_u64(struct cursor *c) {
    const char *bytes = cursor_take(c, 1, sizeof(uint64_t));
    return bytes ? load_u64(bytes, c->swap) : 0;
}

// A number that does not fit 64 bits is a failure too.
static inline uint64_t cursor_uleb128(struct cursor *c) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor_left(c); shift += 7) {
        uint64_t byte = (uint8_t)c->data[c->pos++];
        if (shift == 63 && byte > 1)
            break;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    c->failed = true;
    return 0;
}
