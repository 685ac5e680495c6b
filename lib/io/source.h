// One input's bytes, seen through a window.
//
// A regular file is read in pieces that stay in the processor's cache, and never mapped, so one
// that shrinks gives an error and not SIGBUS. Anything else (a pipe, a caller's buffer, the
// contents of a compressed file) is held whole. A source can be opened again after source_close,
// and keeps its buffer.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "io/unpack.h"

enum { SOURCE_WINDOW = 256 << 10 };

// All zeros is a closed source.
struct source {
    uint64_t size;
    struct str window;
    uint64_t window_offset;
    struct buffer storage;
    struct unpacker unpacker;
    int fd;
    bool has_fd, borrows_fd;
};

// Refuses a large input by its start, before the rest takes memory. `subject` names it in an error.
typedef bool start_check(struct str start, const char *subject, struct error *error);

// "-" is standard input. No error of a source names the file: its opener does that. Close it
// whatever the result. `size_hint` is what the path showed a moment ago, if it led to a regular
// file, or else 0. It need not be right.
bool source_open(struct source *source, const char *path, uint64_t size_hint, start_check *check,
                 struct error *error);
// The bytes must stay unchanged until source_close.
void source_open_memory(struct source *source, struct str bytes);
// Turns a source that is compressed into its contents. source_open has done this already.
bool source_unpack(struct source *source, start_check *check, struct error *error);
// Another window on the same bytes, for as long as `source` is open. It needs only source_free.
struct source source_twin(const struct source *source);
void source_close(struct source *source);
void source_free(struct source *source);

bool source_fill(struct source *source, uint64_t offset, uint64_t size, struct error *error);

static inline bool source_has_at_hand(const struct source *source, uint64_t offset, uint64_t size) {
    uint64_t skip = offset - source->window_offset;
    return offset >= source->window_offset && skip <= source->window.size &&
           size <= source->window.size - skip;
}

// Points `view` at the bytes from `offset` on: at least `size` of them, and as many more as are at
// hand. They last until the next call. Asking for bytes past the end is reported as truncation.
static inline bool source_view(struct source *source, uint64_t offset, uint64_t size,
                               struct str *view, struct error *error) {
    if (!source_has_at_hand(source, offset, size) && !source_fill(source, offset, size, error))
        return false;
    *view = str_skip(source->window, (size_t)(offset - source->window_offset));
    return true;
}

// Gives one window's worth from `offset` on, or what is left: the same from a pipe as from a file.
static inline bool source_view_window(struct source *source, uint64_t offset, struct str *view,
                                      struct error *error) {
    size_t size = (size_t)MIN(source->size - offset, SOURCE_WINDOW);
    bool ok = source_view(source, offset, size, view, error);
    view->size = size;
    return ok;
}

// Copies `size` bytes from `offset` on, without widening the window.
bool source_copy(struct source *source, uint64_t offset, size_t size, void *to,
                 struct error *error);

// Gives a copy of `size` (> 0) bytes that the caller may change, in `storage`. The window stays.
bool source_draft(struct source *source, uint64_t offset, size_t size, struct buffer *storage,
                  char **bytes, struct error *error);
