#include "update/eligibility.h"

#include "formats/families.h"
#include "io/lines.h"
#include "os/os.h"

static bool is_binary(const struct format *format) {
    return format && format->magics && !format->is_unsupported;
}

// Nearly every file is a binary profile, which its first bytes show.
static const struct format *format_by_magic(int fd, struct source *scratch) {
    char magic[FORMAT_MAGIC_SIZE];
    ptrdiff_t got = os_read_at(fd, magic, sizeof magic, 0);
    struct str start = {magic, (size_t)MAX(got, 0)};
    if (!is_packed(start))
        return format_detect(start);
    buffer_clear(&scratch->storage);
    char *room = buffer_room(&scratch->storage, SOURCE_WINDOW);
    got = room ? os_read_at(fd, room, SOURCE_WINDOW, 0) : 0;
    return got > 0 && unpack_start(&scratch->unpacker, (struct str){room, (size_t)got})
               ? format_detect(buffer_str(&scratch->unpacker.plain))
               : NULL;
}

static enum input_status judge(struct profile_file *file, bool was_named, struct error *error) {
    const struct source *source = &file->source;
    struct lines lines = lines_over(source->window);
    struct str line;
    bool is_text = file->format && file->format->is_text;
    if (!source->size ||
        (is_text && source->window.size == source->size && !lines_next(&lines, &line)))
        return INPUT_EMPTY;
    if (is_binary(file->format) || (is_text && was_named))
        return INPUT_UNREAD;
    if (is_text)
        error_set(error, ERROR_UNSUPPORTED,
                  "it is text, which --remove-inputs takes only where it is named itself");
    else
        FAMILIES[family_for(NULL, file->format)]->refuse(file, error);
    return INPUT_BAD;
}

enum input_status eligibility_of(int fd, const char *path, bool was_named,
                                 struct profile_file *scratch, const struct format **format,
                                 struct error *error) {
    if (is_binary(*format = format_by_magic(fd, &scratch->source)))
        return INPUT_UNREAD;
    enum input_status status =
        profile_file_open(scratch, path, 0, error) ? judge(scratch, was_named, error) : INPUT_BAD;
    *format = scratch->format;
    source_close(&scratch->source);
    return status;
}
