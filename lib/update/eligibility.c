#include "update/eligibility.h"

#include "formats/instr/error_texts.h"
#include "io/lines.h"

#include <unistd.h>

static bool is_binary(enum format format) {
    return format == FORMAT_RAW || format == FORMAT_INDEXED ||
           (format_is_sample(format) && format != FORMAT_SAMPLE_TEXT);
}

// Nearly every file is a binary profile, which its first bytes show.
static enum format format_by_magic(int fd, struct source *scratch) {
    char magic[FORMAT_MAGIC_SIZE];
    ssize_t got = pread(fd, magic, sizeof magic, 0);
    struct str start = {magic, (size_t)MAX(got, 0)};
    if (!is_packed(start))
        return format_detect(start);
    buffer_clear(&scratch->storage);
    char *room = buffer_room(&scratch->storage, SOURCE_WINDOW);
    got = room ? pread(fd, room, SOURCE_WINDOW, 0) : 0;
    return got > 0 && unpack_start(&scratch->unpacker, (struct str){room, (size_t)got})
               ? format_detect(buffer_str(&scratch->unpacker.plain))
               : FORMAT_UNKNOWN;
}

static enum input_status judge(struct source *source, bool was_named, enum format format,
                               struct error *error) {
    struct lines lines = lines_over(source->window);
    struct str line;
    if (format == FORMAT_EMPTY || (format == FORMAT_TEXT && source->window.size == source->size &&
                                   !lines_next(&lines, &line)))
        return INPUT_EMPTY;
    bool is_text = format == FORMAT_TEXT || format == FORMAT_SAMPLE_TEXT;
    if (is_binary(format) || (is_text && was_named))
        return INPUT_UNREAD;
    if (is_text)
        error_set(error, ERROR_UNSUPPORTED,
                  "it is text, which --remove-inputs takes only where it is named itself");
    else if (format == FORMAT_UNKNOWN)
        source_refuse(source, UNRECOGNIZED, error);
    else
        error_set(error, ERROR_UNSUPPORTED, FORMAT_UNSUPPORTED, format_name(format));
    return INPUT_BAD;
}

enum input_status eligibility_of(int fd, const char *path, bool was_named, struct source *scratch,
                                 enum format *format, struct error *error) {
    if (is_binary(*format = format_by_magic(fd, scratch)))
        return INPUT_UNREAD;
    *format = FORMAT_UNKNOWN;
    enum input_status status =
        source_open(scratch, path, error) && source_format(scratch, format, error)
            ? judge(scratch, was_named, *format, error)
            : INPUT_BAD;
    source_close(scratch);
    return status;
}
