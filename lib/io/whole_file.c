#include "io/whole_file.h"

#include "os/os.h"

#include <errno.h>

int open_for_reading(const char *path) {
    if (is_standard_input(path))
        return os_duplicate(OS_STANDARD_INPUT);
    return os_open(path, OS_READ);
}

bool read_to_end(int fd, size_t enough, struct buffer *contents, struct error *error) {
    while (contents->size < enough) {
        char *room = buffer_room(contents, 64 << 10);
        if (!room)
            return fail_memory(error);
        ptrdiff_t got = os_read(fd, room, contents->capacity - contents->size);
        if (got == 0)
            return true;
        if (got < 0)
            return fail_system(error, errno, NULL);
        contents->size += (size_t)got;
    }
    return true;
}

bool file_read_all(const char *path, uint64_t limit_mib, struct buffer *contents,
                   struct error *error) {
    int fd = open_for_reading(path);
    if (fd < 0)
        return fail_system(error, errno, path);
    uint64_t limit = MIN(saturating_multiply(limit_mib, 1 << 20), SIZE_MAX - 1);
    struct os_file_info info;
    bool fits = !os_file_info(fd, &info) || info.size <= limit;
    bool ok = !fits || read_to_end(fd, (size_t)limit + 1, contents, error);
    if (ok && (!fits || contents->size > limit))
        ok =
            fail(error, ERROR_UNSUPPORTED, "it is larger than the limit of %" PRIu64 " %s",
                 limit_mib % 1024 ? limit_mib : limit_mib / 1024, limit_mib % 1024 ? "MiB" : "GiB");
    os_close(fd);
    if (!ok)
        error_prefix(error, path);
    return ok;
}
