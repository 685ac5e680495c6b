#include "formats/sample/formats.h"

#include "io/lines.h"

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

// It opens with NAME:TOTAL:HEAD.
static enum text_fit fit_text(struct str start) {
    struct lines lines = lines_over(start);
    struct str line;
    if (!lines_next(&lines, &line) || !drop_count(&line))
        return FIT_NONE;
    return drop_count(&line) ? FIT_LIKELY : FIT_NONE;
}

const struct format FORMAT_SAMPLE_TEXT = {
    .name = "sample-text",
    .family = &sample_family,
    .fit_text = fit_text,
    .is_text = true,
};

// These two open with "SPROF42" and a byte for the encoding, as one ULEB128 number.

const struct format FORMAT_SAMPLE_BINARY = {
    .name = "sample-binary",
    .family = &sample_family,
    .magics = (const struct str[]){MAGIC("\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53"), {0}},
};

const struct format FORMAT_SAMPLE_EXTBINARY = {
    .name = "sample-extbinary",
    .family = &sample_family,
    .magics = (const struct str[]){MAGIC("\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53"), {0}},
};

const struct format FORMAT_SAMPLE_GCC = {
    .name = "sample-gcc",
    .family = &sample_family,
    .magics = (const struct str[]){MAGIC("adcg*704"), {0}},
};

const struct format *const SAMPLE_FORMATS[] = {&FORMAT_SAMPLE_TEXT, &FORMAT_SAMPLE_BINARY,
                                               &FORMAT_SAMPLE_EXTBINARY, &FORMAT_SAMPLE_GCC, NULL};
