#include "update/recovery.h"

#include "base/strset.h"
#include "io/companions.h"
#include "io/paths.h"
#include "io/sync.h"
#include "os/os.h"

#include <errno.h>

enum { FILES_PER_TASK = 256 };

static bool is_absent(const char *path) {
    struct os_file_info info;
    return !os_link_info(path, &info) &&
           (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG);
}

// Gives 0 or an errno value. Where a rename cannot be kept from replacing, only a spare name is
// safe, since no program writes to one.
static int rename_unless_taken(const char *from, const char *to, bool is_spare) {
    if (os_rename_unless_taken(from, to))
        return 0;
    if (errno != ENOTSUP)
        return errno;
    return !is_spare || !is_absent(to) ? EEXIST : os_rename(from, to) ? 0 : errno;
}

bool give_back(const char *taken, const char *path, char **now_at, struct error *error) {
    // A file that could not be taken is not there, even if its directory refuses changes.
    if (is_absent(taken))
        return true;
    for (unsigned spare = 0;; spare++) {
        char *name = spare ? path_of_spare(path, spare) : strdup(path);
        int failure = name ? rename_unless_taken(taken, name, spare) : ENOMEM;
        if (!failure && now_at)
            *now_at = name;
        else
            free(name);
        if (failure != EEXIST)
            return !failure || failure == ENOENT || fail_system(error, failure, taken);
    }
}

static double nanoseconds_between(struct timespec from, struct timespec to) {
    return ((double)to.tv_sec - (double)from.tv_sec) * 1e9 + (double)(to.tv_nsec - from.tv_nsec);
}

// Version 1 knew the new output by its inode, size and time. The old output had another inode and
// an earlier time, so either is enough. But an archive may round times, or reset them, which the
// journal's own time then shows: it was written after the new output.
static bool judge_version_1(struct recovery *recovery, struct error *error) {
    enum { ROUNDING = 1000, MILLISECOND = 1000000 };
    struct os_file_info output, journal;
    if (!os_path_info(recovery->target, &output))
        return errno == ENOENT || fail_system(error, errno, recovery->target);
    char *end, *path = path_of_companion(recovery->target, JOURNAL_ROLE);
    bool ok = (path && os_path_info(path, &journal)) || fail_system(error, errno, path);
    free(path);
    if (!ok)
        return false;
    uint64_t inode = strtoull(recovery->journal.seal, &end, 10), size = strtoull(end, &end, 10);
    struct timespec written = {.tv_sec = (time_t)strtoll(end, &end, 10)};
    written.tv_nsec = (long)(strtoull(end + !!*end, NULL, 10) % 1000000000);
    double age = nanoseconds_between(output.modified, written);
    bool has_only_seconds = !output.modified.tv_nsec;
    bool is_older =
        (has_only_seconds ? output.modified.tv_sec < written.tv_sec : age >= MILLISECOND) &&
        journal.modified.tv_sec >= written.tv_sec;
    bool is_same = output.id.number == inode || (age > -ROUNDING && age < ROUNDING);
    recovery->outcome = output.size == size && is_same ? ROUND_COMMITTED
                        : is_older                     ? ROUND_FAILED
                                                       : ROUND_UNCLEAR;
    return true;
}

static bool judge(struct recovery *recovery, struct error *error) {
    const struct journal *journal = &recovery->journal;
    recovery->outcome = ROUND_FAILED;
    if (!*journal->seal)
        return true;
    if (journal->version == 1)
        return judge_version_1(recovery, error);
    struct digest digest;
    char *next = path_of_companion(recovery->target, NEXT_OUTPUT_ROLE);
    bool ok = (next || fail_memory(error)) && digest_of_file(recovery->target, &digest, error);
    if (ok && strcmp(digest.text, journal->seal) == 0)
        recovery->outcome = ROUND_COMMITTED;
    else if (ok && is_absent(next))
        recovery->outcome = ROUND_UNCLEAR;
    free(next);
    return ok;
}

// `path` is the name that the file had. `now_at` is as for give_back.
static bool settle(const struct recovery *recovery, const char *taken, const char *path,
                   char **now_at, struct error *error) {
    if (recovery->outcome == ROUND_FAILED)
        return give_back(taken, path, now_at, error);
    if (recovery->outcome == ROUND_COMMITTED && os_remove(taken))
        return true;
    int failure = errno;
    if (is_absent(taken))
        return true;
    if (recovery->outcome == ROUND_COMMITTED)
        return fail_system(error, failure, taken);
    return fail(
        error, ERROR_FILE,
        "%s: it has changed since a round was interrupted, and may or may not hold the runs "
        "of %s and of the other files with .%s in their names: put that output back; or "
        "remove those files if it holds them, and take that part out of their names if not",
        recovery->target, taken, recovery->journal.mark.text);
}

static bool settle_by_old_name(const struct recovery *recovery, const char *path, char **now_at,
                               struct error *error) {
    char *taken = path_with_mark(path, &recovery->journal.mark);
    bool ok = taken ? settle(recovery, taken, path, now_at, error) : fail_memory(error);
    free(taken);
    return ok;
}

// A walk, or a glob that ran after the kill, finds the files under their taken names.
static bool settle_input(struct recovery *recovery, struct input_list *list, struct input *input,
                         bool may_be_old_name, struct error *error) {
    struct journal *journal = &recovery->journal;
    bool is_taken = path_has_mark(input->path, &journal->mark);
    if (!is_taken && !may_be_old_name)
        return true;
    char *path = is_taken ? path_without_mark(input->path, &journal->mark) : NULL, *now_at = NULL;
    bool ok = vec_push(&journal->paths, input->path) && (path || !is_taken)
                  ? is_taken ? settle(recovery, input->path, path, &now_at, error)
                             : settle_by_old_name(recovery, input->path, NULL, error)
                  : fail_memory(error);
    if (ok && is_taken) {
        input->path = now_at ? arena_copy(&list->paths, str_from(now_at)) : NULL;
        ok = input->path || !now_at || fail_memory(error);
    }
    free(path);
    free(now_at);
    return ok;
}

// A glob may have seen a file under both of its names, or a newer one that has gone since under the
// name that it gets back. Neither makes it count twice.
static bool note_paths(const struct recovery *recovery, const struct input_list *list,
                       struct strset *paths) {
    bool has_taken = false, ok = true;
    VEC_FOR (input, &list->inputs)
        has_taken |= path_has_mark(input->path, &recovery->journal.mark);
    VEC_FOR (input, &list->inputs)
        ok = ok && (!has_taken || strset_add(paths, str_from(input->path), NULL));
    return ok;
}

// Adds their paths to the journal's, whose directories are synced in the end.
static bool settle_inputs(struct recovery *recovery, struct input_list *list, bool may_be_old_names,
                          struct error *error) {
    struct strset named = {0};
    bool ok = note_paths(recovery, list, &named) || fail_memory(error);
    size_t kept = 0;
    VEC_FOR (input, &list->inputs) {
        const char *before = input->path;
        ok = ok && settle_input(recovery, list, input, may_be_old_names, error);
        if (input->path == before ||
            (input->path && !strset_find(&named, str_from(input->path), NULL)))
            list->inputs.items[kept++] = *input;
    }
    list->inputs.count = kept;
    strset_free(&named);
    return ok;
}

// Each path keeps its place relative to the output, if there is a directory for it there.
static bool follow_the_workspace(struct recovery *recovery, struct error *error) {
    struct journal *journal = &recovery->journal;
    struct str last = STR("");
    bool has_place = false;
    VEC_FOR (path, &journal->paths) {
        char *moved = path_rebase(*path, journal->home, recovery->target);
        if (moved && !str_equal(last, path_directory(*path))) {
            last = path_directory(*path);
            has_place = path_has_directory(moved);
        }
        const char *kept = moved && has_place ? arena_copy(&journal->text, str_from(moved)) : *path;
        bool ok = moved && kept;
        free(moved);
        if (!ok)
            return fail_memory(error);
        *path = kept;
    }
    return true;
}

struct listed {
    const struct recovery *recovery;
    size_t count;
    char **now_at; // for each; may be NULL
};

static bool settle_listed(void *argument, size_t task, struct error *error) {
    const struct listed *listed = argument;
    for (size_t i = task * FILES_PER_TASK; i < MIN((task + 1) * FILES_PER_TASK, listed->count); i++)
        if (!settle_by_old_name(listed->recovery, listed->recovery->journal.paths.items[i],
                                listed->now_at ? &listed->now_at[i] : NULL, error))
            return false;
    return true;
}

bool recovery_begin(struct recovery *recovery, struct input_list *list, struct error *error) {
    struct journal *journal = &recovery->journal;
    if (!journal_read(journal, recovery->target, error))
        return false;
    if (!journal->version)
        return true;
    if (!judge(recovery, error) || (journal->home && !follow_the_workspace(recovery, error)))
        return false;
    if (recovery->outcome == ROUND_COMMITTED && !sync_directory_of(recovery->target))
        return fail_system(error, errno, recovery->target);
    struct listed listed = {recovery, .count = journal->paths.count};
    if (list) {
        if (!vec_reserve(&recovery->given_back, listed.count + 1))
            return fail_memory(error);
        recovery->given_back.count = listed.count;
        listed.now_at = memset(recovery->given_back.items, 0, listed.count * sizeof(char *));
        if (!settle_inputs(recovery, list, true, error))
            return false;
    }
    return pool_run(recovery->pool, (listed.count + FILES_PER_TASK - 1) / FILES_PER_TASK,
                    settle_listed, &listed, error);
}

static bool remove_companion(const char *target, const char *role, struct error *error) {
    char *path = path_of_companion(target, role);
    bool ok = (path && (is_absent(path) || os_remove(path))) || fail_system(error, errno, path);
    free(path);
    return ok;
}

bool recovery_end(struct recovery *recovery, struct input_list *list, struct error *error) {
    struct journal *journal = &recovery->journal;
    // The journal goes first: without the new output beside it, its round would look committed.
    return (!journal->version ||
            ((!list || settle_inputs(recovery, list, false, error)) &&
             sync_directories_of(journal->paths.items, journal->paths.count, error) &&
             remove_companion(recovery->target, JOURNAL_ROLE, error))) &&
           remove_companion(recovery->target, NEXT_OUTPUT_ROLE, error);
}

void recovery_free(struct recovery *recovery) {
    journal_free(&recovery->journal);
    VEC_FOR (path, &recovery->given_back)
        free(*path);
    vec_free(&recovery->given_back);
}
