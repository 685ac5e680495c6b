#include "io/output.h"

#include "base/clock.h"
#include "io/companions.h"
#include "io/sync.h"
#include "io/targets.h"
#include "io/whole_file.h"
#include "os/os.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NAME_ATTEMPTS = 10000 };

static char *unfinished_path(const char *target, int attempt) {
    char role[32];
    snprintf(role, sizeof role, "unfinished-%d", attempt);
    return path_of_companion(target, role);
}

void output_sweep(const char *target) {
    for (int attempt = 0;; attempt++) {
        char *path = unfinished_path(target, attempt);
        bool was_there = path && os_remove(path);
        free(path);
        if (!was_there)
            return;
    }
}

// Gives the new file a temporary name, and creates it if it is not open yet.
static bool take_temporary_name(struct output *output) {
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char *path = unfinished_path(output->target, attempt);
        if (!path)
            return false;
        bool exists = output->fd >= 0;
        if (!exists)
            output->fd = os_open(path, OS_CREATE_NEW);
        if (exists ? os_give_name(output->fd, path) : output->fd >= 0) {
            output->temporary = path;
            return true;
        }
        free(path);
        if (errno != EEXIST)
            return false;
    }
    return false;
}

// As in a closed, read-only or sticky directory, or for a file that is mounted into a container.
static bool refuses_replacing(int failure) {
    return failure == EACCES || failure == EPERM || failure == EROFS || failure == EBUSY ||
           failure == EXDEV;
}

static bool create_replacement(struct output *output, const struct os_file_info *old) {
    // A file that could not be overwritten is not replaced either.
    if (old && !os_may_write(output->target))
        return false;
    // A nameless file leaves nothing behind after a kill. Not every file system has them.
    char parent[OS_PATH_SIZE];
    if (os_path_parent(output->target, parent))
        output->fd = os_create_nameless(parent);
    if (output->fd < 0 && !take_temporary_name(output)) {
        output->cannot_replace = old && refuses_replacing(errno) ? errno : 0;
        return output->cannot_replace;
    }
    return !old || os_copy_permissions(output->fd, old);
}

static bool open_path(struct output *output, const char *path) {
    struct os_file_info old;
    if (!path_find_target(path, &output->target))
        return false;
    if (output->target)
        return create_replacement(output, os_path_info(output->target, &old) ? &old : NULL);
    output->fd = os_open(path, OS_TRUNCATE);
    return output->fd >= 0;
}

bool output_open(struct output *output, const char *path, struct error *error) {
    *output = (struct output){.name = path, .fd = -1};
    if (strcmp(path, "-") == 0) {
        output->name = "standard output";
        output->fd = os_duplicate(OS_STANDARD_OUTPUT);
        return output->fd >= 0 || fail_system(error, errno, output->name);
    }
    if (open_path(output, path))
        return true;
    error_set_system(error, errno, path);
    output_close(output);
    return false;
}

void output_open_memory(struct output *output, struct buffer *memory) {
    *output = (struct output){.name = "memory", .memory = memory, .fd = -1};
}

static bool close_file(struct output *output) {
    int fd = output->fd;
    output->fd = -1;
    return os_close(fd);
}

static bool replace_target(struct output *output, struct error *error) {
    // Network file systems report a full disk only on closing.
    if ((output->durable && !os_sync(output->fd)) ||
        (!output->temporary && !take_temporary_name(output)) || !close_file(output))
        return fail_system(error, errno, output->name);
    if (!os_rename(output->temporary, output->target))
        return refuses_replacing(errno) ? (output->cannot_replace = errno)
                                        : fail_system(error, errno, output->name);
    free(output->temporary);
    output->temporary = NULL;
    // The output is replaced by now. To report a failure would invite a second run, which would
    // count the other inputs twice.
    if (output->durable)
        sync_directory_of(output->target);
    return true;
}

bool output_stage(struct output *output, const char *role, struct error *error) {
    if (output->cannot_replace)
        return output_refuse_overwriting(output->name, output->cannot_replace, error);
    char *staged = path_of_companion(output->target, role);
    if (!staged || !os_sync(output->fd) || (!output->temporary && !take_temporary_name(output)) ||
        !os_rename(output->temporary, staged)) {
        error_set_system(error, errno, output->name);
        free(staged);
        return false;
    }
    free(output->temporary);
    output->temporary = staged;
    output->is_staged = true;
    return true;
}

static bool write_all(struct output *output, struct str bytes) {
    double start = clock_seconds();
    while (bytes.size) {
        ptrdiff_t written = os_write(output->fd, bytes.data, bytes.size);
        if (written < 0)
            return false;
        bytes = str_skip(bytes, (size_t)written);
    }
    output->seconds += clock_seconds() - start;
    return true;
}

// Takes the room first, so that a full disk leaves the old content.
static bool copy_in(struct output *output) {
    struct os_file_info old;
    uint64_t size = output->held.size;
    output->fd = os_open(output->target, OS_OVERWRITE);
    if (output->fd < 0 || !os_file_info(output->fd, &old))
        return false;
    if (size > old.size && !os_reserve(output->fd, old.size, size - old.size)) {
        int failure = errno;
        errno = os_resize(output->fd, old.size) ? failure : errno;
        return false;
    }
    return write_all(output, buffer_str(&output->held)) && os_resize(output->fd, size) &&
           close_file(output);
}

bool output_refuse_overwriting(const char *name, int failure, struct error *error) {
    return fail(error, ERROR_FILE,
                "%s: it cannot be replaced (%s), and a kill while it is overwritten would lose "
                "what only it holds: it needs a directory that is writable and is mounted whole",
                name, os_error_text(failure));
}

bool output_commit(struct output *output, struct error *error) {
    if (output->memory || !output->target)
        return output->memory || close_file(output) || fail_system(error, errno, output->name);
    if (!output->cannot_replace && !replace_target(output, error))
        return false;
    if (output->cannot_replace && output->durable)
        return output_refuse_overwriting(output->name, output->cannot_replace, error);
    if (output->temporary) {
        if (!file_read_all(output->temporary, UINT64_MAX, &output->held, error))
            return false;
        // It may take the room that the copy needs.
        os_remove(output->temporary);
        free(output->temporary);
        output->temporary = NULL;
    }
    return !output->cannot_replace || copy_in(output) || fail_system(error, errno, output->name);
}

void output_close(struct output *output) {
    if (output->fd >= 0)
        close_file(output);
    if (output->temporary && !output->is_staged)
        os_remove(output->temporary);
    free(output->temporary);
    free(output->target);
    buffer_free(&output->held);
    output->temporary = output->target = NULL;
}

bool output_is_terminal(const struct output *output) {
    return output->fd >= 0 && !output->target && os_is_terminal(output->fd);
}

bool output_write(struct output *output, struct str bytes, struct error *error) {
    struct buffer *memory = output->cannot_replace ? &output->held : output->memory;
    if (!memory)
        return write_all(output, bytes) || fail_system(error, errno, output->name);
    buffer_put(memory, bytes);
    return !memory->failed || fail_memory(error);
}

bool output_flush(struct output *output, struct buffer *buffer, struct error *error) {
    struct str bytes = buffer_str(buffer);
    buffer->size = 0;
    return buffer->failed ? fail_memory(error) : output_write(output, bytes, error);
}
