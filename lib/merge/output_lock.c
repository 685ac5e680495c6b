#include "merge/output_lock.h"

#include "base/output.h"
#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Leaves the lock not held, and no error, if its last holder removed this file meanwhile.
static bool try_lock(struct output_lock *lock) {
    lock->fd = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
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
    lock->path = path_of_companion(lock->target, "lock");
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
