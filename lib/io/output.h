// Where a result goes. A regular file is written beside its target and replaces it in one step, so
// the old file stays whole until output_commit. One that can be written but not replaced is
// made whole first and then copied in. Pipes and devices are written directly.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/pool.h"

struct output {
    const char *name;      // as the user gave it, for messages
    struct buffer *memory; // if set, the bytes go here and there is no file
    int fd;
    char *target;    // the path to replace, with links followed; NULL when writing directly
    char *temporary; // the new file's path; NULL while it has none
    double seconds;  // spent in the system's calls to write
    // Set it if the old file may be the only copy. The new one is then on disk when the commit
    // returns, and is never copied in.
    bool durable;
    bool is_staged;
    int cannot_replace; // if not 0, the errno value that showed it
    struct buffer held; // the bytes to copy in
};

// "-" is standard output. `path` must outlive the output. Errors name the file. After success,
// end with output_close, which discards whatever was not committed.
bool output_open(struct output *output, const char *path, struct error *error);
void output_open_memory(struct output *output, struct buffer *memory);
// Has the whole new file on disk as the target's companion in this role. From then on only a
// commit, or the caller, takes it away from there.
bool output_stage(struct output *output, const char *role, struct error *error);
// If it fails for being durable where it `cannot_replace`, it can be tried again without.
bool output_commit(struct output *output, struct error *error);
void output_close(struct output *output);
// Fails as that commit does, for an errno value.
bool output_refuse_overwriting(const char *name, int failure, struct error *error);

bool output_is_terminal(const struct output *output);

// Removes the unfinished outputs of `target`. Nobody may be writing one.
void output_sweep(const char *target);

bool output_write(struct output *output, struct str bytes, struct error *error);
// Writes and empties `buffer`, or reports that it ran out of memory.
bool output_flush(struct output *output, struct buffer *buffer, struct error *error);

// Has the pool's threads each fill a piece into an empty buffer, and writes the pieces in order.
typedef bool piece_filler(void *argument, size_t index, struct buffer *piece, struct error *error);
bool output_write_pieces(struct output *output, struct pool *pool, size_t count, piece_filler *fill,
                         void *argument, struct error *error);
