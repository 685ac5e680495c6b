#include "base/text.h"

#include "base/source.h"

#include <inttypes.h>

uint64_t lines_find_nul(const struct lines *lines) {
    const char *nul = memchr(lines->rest.data, '\0', lines->rest.size);
    if (!nul)
        return 0;
    uint64_t line = lines->number + 1;
    for (const char *at = lines->rest.data; at < nul; at++)
        line += *at == lines->ending;
    return line;
}

bool lines_load(const char *path, struct buffer *contents, struct lines *lines,
                struct error *error) {
    if (!file_read_all(path, contents, error))
        return false;
    *lines = lines_over(buffer_str(contents));
    uint64_t line = lines_find_nul(lines);
    if (!line)
        return true;
    error_set(error, ERROR_DAMAGED, "line %" PRIu64 " holds a NUL byte: expected UTF-8 text", line);
    error_prefix(error, path);
    return false;
}

static inline bool parse_digits(struct str text, unsigned base, uint64_t *value) {
    uint64_t number = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');
        if (digit > 9) {
            unsigned letter = (unsigned)((text.data[i] | 0x20) - 'a');
            digit = letter < 6 ? 10 + letter : base;
        }
        if (digit >= base || __builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    }
    *value = number;
    return text.size > 0;
}

bool parse_decimal(struct str text, uint64_t *value) {
    return parse_digits(text, 10, value);
}

bool parse_any_base(struct str text, uint64_t *value) {
    if (text.size < 2 || text.data[0] != '0')
        return parse_decimal(text, value);
    switch (text.data[1]) {
    case 'x':
    case 'X':
        return parse_digits(str_skip(text, 2), 16, value);
    case 'b':
    case 'B':
        return parse_digits(str_skip(text, 2), 2, value);
    case 'o':
        return parse_digits(str_skip(text, 2), 8, value);
    default:
        return parse_digits(text, 8, value);
    }
}

bool parse_proportion(struct str text, double *value, bool *is_percent) {
    enum { MOST_DIGITS = 18 };
    text = text_trim(text);
    *is_percent = text.size && text.data[text.size - 1] == '%';
    struct str fraction = text_trim((struct str){text.data, text.size - *is_percent});
    struct str whole = text_split(&fraction, '.');
    uint64_t units = 0, parts = 0, scale = 1;
    if ((whole.size && !parse_decimal(whole, &units)) || fraction.size > MOST_DIGITS ||
        (fraction.size && !parse_decimal(fraction, &parts)))
        return false;
    for (size_t i = 0; i < fraction.size; i++)
        scale *= 10;
    *value = (double)units + (double)parts / (double)scale;
    return whole.size || fraction.size;
}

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
        uint8_t first = (uint8_t)text.data[0];
        bool is_c1_control = length == 2 && first == 0xc2 && (uint8_t)text.data[1] < 0xa0;
        if (!length || first < ' ' || first == 0x7f || is_c1_control) {
            buffer_put_text(buffer, "\\x");
            buffer_put_hex(buffer, first, 2);
            length = 1;
        } else {
            buffer_put(buffer, (struct str){text.data, length});
        }
        text = str_skip(text, length);
    }
}
