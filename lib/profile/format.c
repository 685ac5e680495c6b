#include "profile/format.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/lines.h"
#include "io/unpack.h"
#include "profile/foreign.h"

#define MAGIC(bytes, format) \
    { {bytes, sizeof(bytes) - 1}, format }

static const struct {
    struct str bytes;
    enum format format;
} MAGICS[] = {
    MAGIC("\x81rforpl\xff", FORMAT_RAW),
    MAGIC("\x81Rforpl\xff", FORMAT_RAW),
    MAGIC("\xfflprofr\x81", FORMAT_RAW),
    MAGIC("\xfflprofR\x81", FORMAT_RAW),
    MAGIC("\xfflprofi\x81", FORMAT_INDEXED),
    // "SPROF42" and a byte for the encoding, as one ULEB128 number.
    MAGIC("\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53", FORMAT_SAMPLE_BINARY),
    MAGIC("\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53", FORMAT_SAMPLE_EXTBINARY),
    MAGIC("adcg*704", FORMAT_SAMPLE_GCC),
    MAGIC("\x81rforpm\xff", FORMAT_MEMPROF),
    MAGIC("CTXP\x01", FORMAT_CONTEXTUAL),
};

// Any encoding of names may follow, but not the bytes that open a cut-off binary profile, or
// a compressed file.
static bool starts_like_text(struct str start) {
    for (size_t i = 0; i < MIN(start.size, 8); i++) {
        uint8_t byte = (uint8_t)start.data[i];
        if ((byte < ' ' && !is_space((char)byte)) || byte == 0x7f || byte >= 0xfe)
            return false;
    }
    return ((uint8_t)start.data[0] & 0xc0) != 0x80 && !is_packed(start);
}

// Takes ":NUMBER" off the end of `line`.
static bool drop_count(struct str *line) {
    size_t size = line->size;
    while (size && is_digit(line->data[size - 1]))
        size--;
    if (size == line->size || size < 2 || line->data[size - 1] != ':')
        return false;
    line->size = size - 1;
    return true;
}

static bool is_memprof_yaml(struct str start) {
    struct lines lines = lines_over(start);
    struct str line;
    return lines_next(&lines, &line) && str_starts_with(line, STR("---")) &&
           lines_next(&lines, &line) &&
           (str_starts_with(line, STR("HeapProfileRecords")) ||
            str_starts_with(line, STR("DataAccessProfiles")));
}

// A sample profile opens with NAME:TOTAL:HEAD. A function could have such a name in an
// instrumentation profile, but then its hash would follow.
static enum format text_format(struct str start) {
    struct lines lines = lines_over(start);
    struct str name, line;
    uint64_t hash;
    if (!lines_next(&lines, &name) || (lines_next(&lines, &line) && parse_any_base(line, &hash)))
        return FORMAT_TEXT;
    int counts = 0;
    while (counts < 2 && drop_count(&name))
        counts++;
    return counts == 2              ? FORMAT_SAMPLE_TEXT
           : is_memprof_yaml(start) ? FORMAT_MEMPROF
           : foreign_text(start)    ? FORMAT_UNKNOWN
                                    : FORMAT_TEXT;
}

enum format format_detect(struct str start) {
    if (!start.size)
        return FORMAT_EMPTY;
    for (size_t i = 0; i < COUNT_OF(MAGICS); i++)
        if (str_starts_with(start, MAGICS[i].bytes))
            return MAGICS[i].format;
    return starts_like_text(start) && !foreign_binary(start) ? text_format(start) : FORMAT_UNKNOWN;
}

const char *format_describe_unknown(struct str start) {
    const char *what = foreign_binary(start);
    return what || !starts_like_text(start) ? what : foreign_text(start);
}

static bool opens_profile(struct str start, bool if_too_short) {
    enum format format = format_detect(start);
    if (format != FORMAT_TEXT)
        return format != FORMAT_UNKNOWN;
    struct lines lines = lines_over(start);
    struct str line;
    uint64_t hash;
    if (lines_find_nul(&lines))
        return false;
    while (lines_next(&lines, &line) && line.data[0] == ':')
        continue;
    // The last line may be cut.
    return !lines_next(&lines, &line) || !lines.rest.size ? if_too_short
                                                          : parse_any_base(line, &hash);
}

bool format_may_be_profile(struct str start) {
    return opens_profile(start, true);
}

bool format_is_clearly_profile(struct str start) {
    return opens_profile(start, false);
}

const char *format_name(enum format format) {
#define FORMAT_NAME(constant, name) name,
    static const char *const names[] = {FORMATS(FORMAT_NAME)};
    return names[format];
}
