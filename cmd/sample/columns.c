#include "sample/columns.h"

#include "base/escape.h"

void put_sample_name(struct buffer *out, const struct sample_name *name) {
    struct buffer scratch = {0};
    buffer_put_escaped(out, name->frame_count ? name_spell(name, &scratch) : name->text);
    out->failed |= scratch.failed;
    buffer_free(&scratch);
}

void put_padding(struct buffer *out, size_t line_start, size_t column) {
    size_t width = out->size - line_start;
    buffer_put_repeated(out, ' ', width < column ? column - width : 1);
}
