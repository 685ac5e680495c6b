#include "io/source.h"

#include "io/paths.h"
#include "io/whole_file.h"
#include "os/os.h"

#include <errno.h>
#include <inttypes.h>

enum { LONG_STREAM = 16 << 20 };

static bool check_packed_start(struct source *source, struct str start, start_check *check,
                               struct error *error) {
    return (unpack_start(&source->unpacker, start) || fail_memory(error)) &&
           check(buffer_str(&source->unpacker.plain), "what it unpacks to", error);
}

// A stream may be endless, as /dev/zero is.
static bool read_stream(struct source *source, int fd, start_check *check, struct error *error) {
    struct buffer *contents = &source->storage;
    if (!read_to_end(fd, LONG_STREAM, contents, error))
        return false;
    if (contents->size < LONG_STREAM)
        return true;
    struct str start = {contents->data, SOURCE_WINDOW};
    return (is_packed(start) ? check_packed_start(source, start, check, error)
                             : check(start, "the stream", error)) &&
           read_to_end(fd, SIZE_MAX, contents, error);
}

static bool read_exactly(int fd, uint64_t offset, size_t size, char *to, struct error *error) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t got = os_read_at(fd, to + done, size - done, offset + done);
        if (got == 0)
            return fail(error, ERROR_DAMAGED,
                        "truncated profile data: the file shrank while it was read, at offset "
                        "%" PRIu64,
                        offset + done);
        if (got < 0)
            return fail_system(error, errno, NULL);
        done += (size_t)got;
    }
    return true;
}

// Empties `storage`. The kernel copies up to a quarter faster between addresses that are aligned
// alike.
static char *aligned_room(struct buffer *storage, uint64_t size) {
    buffer_clear(storage);
    char *room = buffer_room(storage, size + CACHE_LINE);
    return room ? room + -(uintptr_t)room % CACHE_LINE : NULL;
}

// Says whether one read gave exactly `size` bytes, when there was room for one more. That spares
// asking for the size again, which is a tenth of the time for many small files.
static bool read_at_once(struct source *source, int fd, uint64_t size) {
    char *room = size && size < SOURCE_WINDOW ? aligned_room(&source->storage, size + 1) : NULL;
    if (!room || os_read_at(fd, room, (size_t)size + 1, 0) != (ptrdiff_t)size)
        return false;
    source_open_memory(source, (struct str){room, (size_t)size});
    return true;
}

bool source_open(struct source *source, const char *path, uint64_t size_hint, start_check *check,
                 struct error *error) {
    int fd = open_for_reading(path);
    if (fd < 0) {
        int failure = errno;
        return path_is_stray_pattern(path, failure) ? fail(error, ERROR_FILE, NO_SUCH_PATTERN)
                                                    : fail_system(error, failure, NULL);
    }
    source_open_memory(source, STR(""));
    if (read_at_once(source, fd, size_hint)) {
        os_close(fd);
        return source_unpack(source, check, error);
    }

    buffer_clear(&source->storage);
    struct os_file_info info;
    bool ok = os_file_info(fd, &info) || fail_system(error, errno, NULL);
    // Standard input is read from where it stands, even if it is a file.
    if (ok && info.kind == OS_REGULAR_FILE && !is_standard_input(path)) {
        source->size = info.size;
        source->fd = fd;
        source->has_fd = true;
        // From a cold disk, the kernel then reads twice as far ahead.
        if (source->size > SOURCE_WINDOW)
            os_expect_reading_in_order(fd);
        return source_unpack(source, check, error);
    }
    ok = ok && read_stream(source, fd, check, error);
    os_close(fd);
    if (ok)
        source_open_memory(source, buffer_str(&source->storage));
    return ok && source_unpack(source, check, error);
}

bool source_unpack(struct source *source, start_check *check, struct error *error) {
    struct str bytes;
    if (!source_view(source, 0, MIN(source->size, UNPACK_MAGIC_SIZE), &bytes, error))
        return false;
    if (!is_packed(bytes))
        return true;
    bool is_done = false;
    if (!source_view(source, 0, MIN(source->size, SOURCE_WINDOW), &bytes, error) ||
        (bytes.size == source->size && !unpack_if_small(&source->unpacker, bytes, &is_done, error)))
        return false;
    if (!is_done && !(check_packed_start(source, bytes, check, error) &&
                      source_view(source, 0, source->size, &bytes, error) &&
                      unpack(&source->unpacker, bytes, error)))
        return false;
    source_close(source);
    source_open_memory(source, buffer_str(&source->unpacker.plain));
    return true;
}

void source_open_memory(struct source *source, struct str bytes) {
    source->size = bytes.size;
    source->window = bytes.size ? bytes : STR("");
    source->window_offset = 0;
}

struct source source_twin(const struct source *source) {
    return (struct source){.size = source->size,
                           .window = source->has_fd ? STR("") : source->window,
                           .fd = source->fd,
                           .has_fd = source->has_fd,
                           .borrows_fd = true};
}

void source_close(struct source *source) {
    if (source->has_fd && !source->borrows_fd)
        os_close(source->fd);
    *source = (struct source){.storage = source->storage, .unpacker = source->unpacker};
}

void source_free(struct source *source) {
    source_close(source);
    buffer_free(&source->storage);
    unpacker_free(&source->unpacker);
}

static bool check_range(const struct source *source, uint64_t offset, uint64_t size,
                        struct error *error) {
    if (offset <= source->size && size <= source->size - offset)
        return true;
    return fail(error, ERROR_DAMAGED,
                "truncated profile data: %" PRIu64 " bytes are needed at offset %" PRIu64
                ", but the file has %" PRIu64,
                size, offset, source->size);
}

// Gives the bytes a place in `storage`.
static bool read_aligned(int fd, uint64_t offset, uint64_t size, struct buffer *storage,
                         char **bytes, struct error *error) {
    size_t lead = offset % CACHE_LINE;
    char *room = aligned_room(storage, size + CACHE_LINE);
    if (!room)
        return fail_memory(error);
    *bytes = room + lead;
    return read_exactly(fd, offset - lead, lead + (size_t)size, room, error);
}

bool source_fill(struct source *source, uint64_t offset, uint64_t size, struct error *error) {
    // A source in memory is all window, so only a bad range brings it here.
    if (!check_range(source, offset, size, error))
        return false;
    size = MAX(size, MIN(SOURCE_WINDOW - offset % CACHE_LINE, source->size - offset));
    source->window = STR("");
    char *bytes;
    if (!read_aligned(source->fd, offset, size, &source->storage, &bytes, error))
        return false;
    source->window = (struct str){bytes, (size_t)size};
    source->window_offset = offset;
    return true;
}

bool source_draft(struct source *source, uint64_t offset, size_t size, struct buffer *storage,
                  char **bytes, struct error *error) {
    if (!source_has_at_hand(source, offset, size))
        return check_range(source, offset, size, error) &&
               read_aligned(source->fd, offset, size, storage, bytes, error);
    *bytes = aligned_room(storage, size);
    return *bytes ? source_copy(source, offset, size, *bytes, error) : fail_memory(error);
}

bool source_copy(struct source *source, uint64_t offset, size_t size, void *to,
                 struct error *error) {
    if (!check_range(source, offset, size, error))
        return false;
    if (source->has_fd && size > SOURCE_WINDOW / 2)
        return read_exactly(source->fd, offset, size, to, error);
    struct str view;
    if (!source_view(source, offset, size, &view, error))
        return false;
    if (size)
        memcpy(to, view.data, size);
    return true;
}
