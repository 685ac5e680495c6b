#include "io/output.h"

#include "base/clock.h"
#include "io/paths.h"
#include "io/retry.h"
#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_NAME_ATTEMPTS = 10000 };

static char *unfinished_path(const char *target, int attempt) {
    char role[32];
    snprintf(role, sizeof role, "unfinished-%d", attempt);
    return path_of_companion(target, role);
}

void output_sweep(const char *target) {
    for (int attempt = 0, status = 0; status == 0; attempt++) {
        char *path = unfinished_path(target, attempt);
        status = path ? unlink(path) : -1;
        free(path);
    }
}

static bool link_nameless_file(const struct output *output, const char *path) {
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", output->fd);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

// Gives the new file a temporary name, and creates it if it is not open yet.
static bool take_temporary_name(struct output *output) {
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char *path = unfinished_path(output->target, attempt);
        if (!path)
            return false;
        bool exists = output->fd >= 0;
        if (!exists)
            output->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (exists ? link_nameless_file(output, path) : output->fd >= 0) {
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

static bool create_replacement(struct output *output, const struct stat *old) {
    // A file that could not be overwritten is not replaced either.
    if (old && faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0)
        return false;
#ifdef O_TMPFILE
    // A nameless file leaves nothing behind after a kill. Not every file system has them.
    if (access("/proc/self/fd", F_OK) == 0)
        output->fd = open_directory_of(output->target, O_TMPFILE | O_WRONLY);
#endif
    if (output->fd < 0 && !take_temporary_name(output)) {
        output->cannot_replace = old && refuses_replacing(errno) ? errno : 0;
        return output->cannot_replace;
    }
    if (!old)
        return true;
    // Only root may give a file away, so keep as much of the ownership as is allowed.
    bool kept = fchown(output->fd, old->st_uid, old->st_gid) == 0 ||
                fchown(output->fd, (uid_t)-1, old->st_gid) == 0;
    (void)kept;
    // Some file systems have no modes to set.
    return fchmod(output->fd, old->st_mode & 07777) == 0 || errno == EPERM || errno == ENOTSUP;
}

static bool open_path(struct output *output, const char *path) {
    struct stat old;
    if (!path_find_target(path, &output->target))
        return false;
    if (output->target)
        return create_replacement(output, stat(output->target, &old) == 0 ? &old : NULL);
    output->fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOCTTY);
    return output->fd >= 0;
}

bool output_open(struct output *output, const char *path, struct error *error) {
    *output = (struct output){.name = path, .fd = -1};
    if (strcmp(path, "-") == 0) {
        output->name = "standard output";
        output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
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
    return close(fd) == 0;
}

static bool replace_target(struct output *output, struct error *error) {
    // Network file systems report a full disk only on closing.
    if ((output->durable && fsync(output->fd) != 0) ||
        (!output->temporary && !take_temporary_name(output)) || !close_file(output))
        return fail_system(error, errno, output->name);
    if (rename(output->temporary, output->target) != 0)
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
    if (!staged || fsync(output->fd) != 0 || (!output->temporary && !take_temporary_name(output)) ||
        rename(output->temporary, staged) != 0) {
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
        ssize_t written = write(output->fd, bytes.data, bytes.size);
        if (written >= 0)
            bytes = str_skip(bytes, (size_t)written);
        else if (!retry_is_due(output->fd, POLLOUT))
            return false;
    }
    output->seconds += clock_seconds() - start;
    return true;
}

// Takes the room first, so that a full disk leaves the old content.
static bool copy_in(struct output *output) {
    struct stat old;
    off_t size = (off_t)output->held.size;
    output->fd = open(output->target, O_WRONLY | O_CLOEXEC);
    if (output->fd < 0 || fstat(output->fd, &old) != 0)
        return false;
    int failure =
        size > old.st_size ? posix_fallocate(output->fd, old.st_size, size - old.st_size) : 0;
    if (failure && failure != EOPNOTSUPP && failure != EINVAL) {
        errno = ftruncate(output->fd, old.st_size) == 0 ? failure : errno;
        return false;
    }
    return write_all(output, buffer_str(&output->held)) && ftruncate(output->fd, size) == 0 &&
           close_file(output);
}

bool output_refuse_overwriting(const char *name, int failure, struct error *error) {
    return fail(error, ERROR_FILE,
                "%s: it cannot be replaced (%s), and a kill while it is overwritten would lose "
                "what only it holds: it needs a directory that is writable and is mounted whole",
                name, strerror(failure));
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
        unlink(output->temporary);
        free(output->temporary);
        output->temporary = NULL;
    }
    return !output->cannot_replace || copy_in(output) || fail_system(error, errno, output->name);
}

void output_close(struct output *output) {
    if (output->fd >= 0)
        close_file(output);
    if (output->temporary && !output->is_staged)
        unlink(output->temporary);
    free(output->temporary);
    free(output->target);
    buffer_free(&output->held);
    output->temporary = output->target = NULL;
}

bool output_is_terminal(const struct output *output) {
    return output->fd >= 0 && !output->target && isatty(output->fd);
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
