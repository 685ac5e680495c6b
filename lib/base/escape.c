#include "base/escape.h"

size_t utf8_length(struct str text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    if (!text.size || bytes[0] < 0x80)
        return text.size > 0;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > text.size)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < smallest[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

bool text_is_plain(struct str text) {
    typedef int8_t chunk __attribute__((vector_size(16)));
    chunk bytes, odd = {0};
    if (text.size < sizeof bytes) {
        bool plain = true;
        for (size_t i = 0; i < text.size; i++)
            plain &= (uint8_t)(text.data[i] - ' ') < 0x7f - ' ';
        return plain;
    }
    for (size_t at = 0; at < text.size; at += sizeof bytes) {
        memcpy(&bytes, text.data + MIN(at, text.size - sizeof bytes), sizeof bytes);
        odd |= (bytes < ' ') | (bytes == 0x7f);
    }
    uint64_t halves[2];
    memcpy(halves, &odd, sizeof halves);
    return !(halves[0] | halves[1]);
}

void buffer_put_escaped(struct buffer *buffer, struct str text) {
    if (text_is_plain(text)) {
        buffer_put(buffer, text);
        return;
    }
    while (text.size) {
        size_t length = utf8_length(text);
        if (!length || utf8_is_control(text.data, length)) {
            buffer_put_text(buffer, "\\x");
            buffer_put_hex(buffer, (uint8_t)text.data[0], 2);
            length = 1;
        } else {
            buffer_put(buffer, (struct str){text.data, length});
        }
        text = str_skip(text, length);
    }
}
