#include "merge/recovery.h"

#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

bool claim_release(const char *claimed, const char *path, struct error *error) {
    // A file that could not be claimed is not there, even if its directory refuses changes.
    if (faccessat(AT_FDCWD, claimed, F_OK, AT_SYMLINK_NOFOLLOW) != 0 &&
        (errno == ENOENT || errno == ENAMETOOLONG))
        return true;
    // EINVAL: this file system cannot rename without the risk of replacing.
    return renameat2(AT_FDCWD, claimed, AT_FDCWD, path, RENAME_NOREPLACE) == 0 || errno == EEXIST ||
           errno == EINVAL || fail_system(error, errno, claimed);
}

bool claims_sync(const struct journal *journal, struct error *error) {
    struct str synced = STR("");
    VEC_FOR (path, &journal->paths) {
        struct str directory = {*path, (size_t)(strrchr(*path, '/') + 1 - *path)};
        if (!str_equal(directory, synced) && !sync_directory_of(*path) && errno != ENOENT &&
            errno != EACCES)
            return fail_system(error, errno, *path);
        synced = directory;
    }
    return true;
}

static bool claims_settle(struct journal *journal, const char *target, struct error *error) {
    bool is_committed = journal_is_committed(journal, target);
    if (is_committed && !sync_directory_of(target))
        return fail_system(error, errno, target);
    VEC_FOR (path, &journal->paths) {
        const char *claimed = journal_claimed_path(journal, *path);
        if (!claimed)
            return fail_memory(error);
        if (!is_committed && !claim_release(claimed, *path, error))
            return false;
        if (is_committed && unlink(claimed) != 0 && errno != ENOENT)
            return fail_system(error, errno, claimed);
    }
    return claims_sync(journal, error) && journal_remove(target, error);
}

// A glob that ran after the kill has found the claimed names, which are gone now.
static bool rename_inputs(struct input_list *list, const char *mark, bool is_committed) {
    size_t kept = 0;
    VEC_FOR (input, &list->inputs) {
        const char *found = strstr(input->path, mark);
        if (found && found > input->path && access(input->path, F_OK) != 0) {
            if (is_committed)
                continue;
            char *path = arena_copy(&list->paths, str_from(input->path));
            if (!path)
                return false;
            const char *extension = found + strlen(mark);
            memcpy(path + (found - 1 - input->path), extension, strlen(extension) + 1);
            input->path = path;
        }
        list->inputs.items[kept++] = *input;
    }
    list->inputs.count = kept;
    return true;
}

bool claims_recover(const char *target, struct input_list *list, struct error *error) {
    struct journal journal = {0};
    bool ok = journal_read(&journal, target, error);
    if (ok && journal.mark)
        ok = claims_settle(&journal, target, error) &&
             (!list || rename_inputs(list, journal.mark, journal_is_committed(&journal, target)) ||
              fail_memory(error));
    journal_free(&journal);
    return ok;
}
