#include "update/output_lock.h"

#include "io/companions.h"
#include "io/output.h"
#include "io/targets.h"
#include "os/os.h"
#include "update/journal.h"

#include <errno.h>
#include <stdlib.h>

#define LOCK_ROLE "lock"

// Leaves the lock not held, and no error, if its last holder removed this file meanwhile.
static bool try_lock(struct output_lock *lock, bool waits) {
    // Any user may have to take over from one who was killed.
    lock->fd = os_open_lock(lock->path);
    if (lock->fd < 0)
        return false;
    struct os_file_info held, named;
    bool ok = os_lock(lock->fd, waits) && os_file_info(lock->fd, &held);
    if (ok && os_path_info(lock->path, &named))
        lock->is_held = os_same_file(held.id, named.id);
    else
        ok = ok && errno == ENOENT;
    if (!lock->is_held)
        os_close(lock->fd);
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
    while (!lock->is_held) {
        if (try_lock(lock, true))
            continue;
        int failure = errno;
        return (failure == EACCES || failure == EROFS) && os_may_write(lock->target)
                   ? output_refuse_overwriting(output, failure, error)
                   : fail_system(error, failure, output);
    }
    output_sweep(lock->target);
    return true;
}

void output_lock_release(struct output_lock *lock) {
    if (lock->is_held) {
        os_remove(lock->path);
        os_close(lock->fd);
    }
    free(lock->path);
    free(lock->target);
    *lock = (struct output_lock){0};
}

int output_lock_borrow(struct output_lock *lock, const char *path) {
    if (!(lock->path = path_of_companion(path, LOCK_ROLE)))
        return ENOMEM;
    while (!lock->is_held)
        if (!try_lock(lock, false))
            return errno;
    char *journal = path_of_companion(path, JOURNAL_ROLE);
    int failure = !journal ? ENOMEM : os_exists(journal) ? EWOULDBLOCK : 0;
    free(journal);
    return failure;
}
