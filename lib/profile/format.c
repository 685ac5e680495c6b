#include "profile/format.h"

#include "base/text.h"
#include "io/unpack.h"
#include "profile/foreign.h"

const struct format FORMAT_EMPTY = {.name = "empty"};

bool format_has_magic(const struct format *format, struct str start) {
    for (const struct str *magic = format->magics; magic && magic->size; magic++)
        if (str_starts_with(start, *magic))
            return true;
    return false;
}

bool format_opens_profile(const struct format *format, struct str start, bool if_too_short) {
    return format && (!format->opens_well || format->opens_well(start, if_too_short));
}

// Any encoding of names may follow, but not the bytes that open a cut-off binary profile, or
// a compressed file.
bool starts_like_text(struct str start) {
    for (size_t i = 0; i < MIN(start.size, 8); i++) {
        uint8_t byte = (uint8_t)start.data[i];
        if ((byte < ' ' && !is_space((char)byte)) || byte == 0x7f || byte >= 0xfe)
            return false;
    }
    return ((uint8_t)start.data[0] & 0xc0) != 0x80 && !is_packed(start);
}

const char *describe_unknown_format(struct str start) {
    const char *what = foreign_binary(start);
    return what || !starts_like_text(start) ? what : foreign_text(start);
}
