#include "io/lines.h"

#include "io/whole_file.h"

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
    if (!file_read_all(path, MAX_LIST_MIB, contents, error))
        return false;
    *lines = lines_over(buffer_str(contents));
    uint64_t line = lines_find_nul(lines);
    if (!line)
        return true;
    error_set(error, ERROR_DAMAGED, "line %" PRIu64 " holds a NUL byte: expected UTF-8 text", line);
    error_prefix(error, path);
    return false;
}
