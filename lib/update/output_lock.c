#include "update/output_lock.h"

#include "io/output.h"
#include "io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_ROLE "lock"

// Any user may have to take over from one who was killed. No other thread makes files meanwhile.
static int open_lock(const char *path) {
    mode_t mask = umask(0);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    umask(mask);
    if (fd >= 0 || errno != EACCES)
        return fd;
    // Only network file systems need more than this to lock.
    fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    errno = EACCES;
    return fd;
}

// Leaves the lock not held, and no error, if its last holder removed this file meanwhile.
static bool try_lock(struct output_lock *lock) {
    lock->fd = open_lock(lock->path);
    if (lock->fd < 0)
        return false;
    struct stat held, named;
    bool ok = TEMP_FAILURE_RETRY(flock(lock->fd, LOCK_EX)) == 0 && fstat(lock->fd, &held) == 0;
    if (ok && stat(lock->path, &named) == 0)
        lock->is_held = held.st_dev == named.st_dev && held.st_ino == named.st_ino;
    else
        ok = ok && errno == ENOENT;
    if (!lock->is_held)
        close(lock->fd);
    return ok;
}

bool output_lock_take(struct output_lock *lock, const char *output, struct error *error) {
    if (!path_find_target(output, &lock->target))
        return fail_system(error, errno, output);
    if (!lock->target)
        return fail(error, ERROR_USAGE,
                    "--update and --remove-inputs need a regular file as the output");
    lock->path = path_of_companion(lock->target, LOCK_ROLE);
    if (!lock->path)
        return fail_memory(error);
    while (!lock->is_held)
        if (!try_lock(lock))
            return (errno == EACCES || errno == EROFS) && access(lock->target, W_OK) == 0
                       ? output_refuse_overwriting(output, errno, error)
                       : fail_system(error, errno, output);
    output_sweep(lock->target);
    return true;
}

void output_lock_release(struct output_lock *lock) {
    if (lock->is_held) {
        unlink(lock->path);
        close(lock->fd);
    }
    free(lock->path);
    free(lock->target);
    *lock = (struct output_lock){0};
}

bool output_is_in_a_round(const char *path) {
    char *lock = path_of_companion(path, LOCK_ROLE);
    bool is_locked = !lock || access(lock, F_OK) == 0;
    free(lock);
    return is_locked;
}
