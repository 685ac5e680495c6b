#include "base/numbers.h"

#include "base/text.h"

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
