#include "merge/claims.h"

#include "merge/recovery.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#define IN_USE "it is in use, and is left for the next round"

// The kernel grants a write lease only if nobody else has the file open or mapped. Gives 0, EAGAIN
// if it is in use, or another errno value if that cannot be told.
static int probe(const char *path, struct file_identity *identity) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return errno;
    // Someone who opens it in this instant sends a signal: let that be one that does nothing.
    struct stat status;
    int failure = fcntl(fd, F_SETSIG, SIGURG) == 0 && fcntl(fd, F_SETLEASE, F_WRLCK) == 0 &&
                          fstat(fd, &status) == 0
                      ? 0
                      : errno;
    close(fd);
    if (!failure)
        *identity = file_identity(&status);
    return failure;
}

static bool give_up(struct claims *claims, struct claimed_file *file, const char *what,
                    int number) {
    if (number == EAGAIN) {
        *file = (struct claimed_file){.status = INPUT_SKIPPED, .reason = IN_USE};
        return true;
    }
    char reason[256];
    snprintf(reason, sizeof reason, "it cannot be removed safely, since %s: %s", what,
             strerror(number));
    *file = (struct claimed_file){.status = INPUT_BAD,
                                  .reason = arena_copy(&claims->journal.text, str_from(reason))};
    return file->reason;
}

static bool check_idle(struct claims *claims, struct claimed_file *file, const char *path) {
    int failure = file->status == INPUT_UNREAD ? probe(path, &file->identity) : 0;
    return !failure || give_up(claims, file, "a lease could not show that it is idle", failure);
}

static const char *absolute(struct claims *claims, const char *directory, const char *path) {
    size_t size = strlen(directory) + strlen(path) + 2;
    char *joined = path[0] == '/' ? NULL : arena_allocate(&claims->journal.text, size);
    if (joined)
        snprintf(joined, size, "%s/%s", directory, path);
    return path[0] == '/' ? path : joined;
}

// Sets the input's `file` to its file's index plus one, or leaves it 0 for a pipe, a device or the
// output.
static bool add_name(struct claims *claims, struct strset *known, const char *directory,
                     const struct stat *output, struct input *input) {
    struct stat status, link;
    if (input->status != INPUT_UNREAD || strcmp(input->path, "-") == 0)
        return true;
    bool exists = lstat(input->path, &link) == 0 && stat(input->path, &status) == 0;
    if (exists && (!S_ISREG(status.st_mode) ||
                   (status.st_dev == output->st_dev && status.st_ino == output->st_ino)))
        return true;
    // A program makes its file when it starts and fills it at exit, so an empty one is left alone.
    if (!exists || !status.st_size) {
        input->status = exists ? INPUT_EMPTY : INPUT_SKIPPED;
        input->reason = exists ? NULL : "it has gone";
        input->facts.format = exists ? FORMAT_EMPTY : FORMAT_UNKNOWN;
        return true;
    }
    struct claimed_name name = {.path = absolute(claims, directory, input->path)};
    uint64_t inode[] = {status.st_dev, status.st_ino};
    if (!name.path || !(name.claimed = journal_claimed_path(&claims->journal, name.path)) ||
        !strset_add(known, (struct str){(const char *)inode, sizeof inode}, &name.file) ||
        !vec_push(&claims->names, name))
        return false;
    input->file = name.file + 1;
    bool is_new = name.file == claims->files.count;
    if (is_new && !vec_push(&claims->files, (struct claimed_file){0}))
        return false;
    struct claimed_file *file = &claims->files.items[name.file];
    // A link to a file that is claimed too will lead nowhere.
    if (is_new || !S_ISLNK(link.st_mode))
        file->location = name.claimed;
    return !is_new || check_idle(claims, file, name.path);
}

static bool add_names(struct claims *claims, struct input_list *list, const char *target,
                      struct error *error) {
    struct stat output = {0};
    if (stat(target, &output) != 0 && errno != ENOENT)
        return fail_system(error, errno, target);
    uint64_t random;
    char mark[32], *directory = getcwd(NULL, 0);
    if (!directory || getrandom(&random, sizeof random, 0) != sizeof random) {
        free(directory);
        return fail_system(error, errno, "cannot name the inputs to remove");
    }
    snprintf(mark, sizeof mark, "merging-%012" PRIx64, random >> 16);
    struct strset known = {0};
    bool ok = (claims->journal.mark = arena_copy(&claims->journal.text, str_from(mark)));
    for (size_t i = 0; ok && i < list->inputs.count; i++)
        ok = add_name(claims, &known, directory, &output, &list->inputs.items[i]);
    strset_free(&known);
    free(directory);
    return ok || fail_memory(error);
}

// Lists the names of the files that have this status.
static bool list_in_journal(struct claims *claims, enum input_status status, struct error *error) {
    claims->journal.paths.count = 0;
    VEC_FOR (name, &claims->names)
        if (claims->files.items[name->file].status == status &&
            !vec_push(&claims->journal.paths, name->path))
            return fail_memory(error);
    return true;
}

static bool rename_all(struct claims *claims) {
    VEC_FOR (name, &claims->names) {
        struct claimed_file *file = &claims->files.items[name->file];
        // A name that was given twice is gone the second time.
        if (file->status == INPUT_UNREAD && rename(name->path, name->claimed) != 0 &&
            errno != ENOENT && !give_up(claims, file, "it could not be renamed", errno))
            return false;
    }
    return true;
}

// Programs that opened a file just before its rename show up only now.
static bool direct_inputs(struct claims *claims, struct input_list *list) {
    VEC_FOR (file, &claims->files)
        if (!check_idle(claims, file, file->location))
            return false;
    size_t kept = 0;
    VEC_FOR (input, &list->inputs) {
        if (input->file) {
            const struct claimed_file *file = &claims->files.items[input->file - 1];
            input->location = file->location;
            input->status = file->status;
            input->reason = file->reason;
        }
        if (input->weight)
            list->inputs.items[kept++] = *input;
    }
    list->inputs.count = kept;
    return true;
}

bool claims_take(struct claims *claims, struct input_list *list, const char *target,
                 struct error *error) {
    return add_names(claims, list, target, error) && list_in_journal(claims, INPUT_UNREAD, error) &&
           journal_write(&claims->journal, target, error) &&
           (rename_all(claims) || fail_memory(error)) && claims_sync(&claims->journal, error) &&
           (direct_inputs(claims, list) || fail_memory(error));
}

static bool check_unchanged(const struct claimed_file *file, const char *path,
                            struct error *error) {
    struct stat status;
    struct file_identity identity = {0};
    // A reader, such as a backup, changes nothing; a writer has by now.
    if (probe(file->location, &identity) == EAGAIN && stat(file->location, &status) == 0)
        identity = file_identity(&status);
    return strcmp(identity.text, file->identity.text) == 0 ||
           fail(error, ERROR_FILE,
                "%s: it changed while it was merged, so nothing is written or removed: run the "
                "command again",
                path);
}

bool claims_seal(struct claims *claims, const struct input_list *list, struct output *output,
                 struct error *error) {
    VEC_FOR (input, &list->inputs) {
        struct claimed_file *file = input->file ? &claims->files.items[input->file - 1] : NULL;
        if (!file || input->status != INPUT_OK)
            continue;
        file->status = INPUT_OK;
        if (!check_unchanged(file, input->path, error))
            return false;
    }
    VEC_FOR (name, &claims->names)
        if (claims->files.items[name->file].status != INPUT_OK &&
            !claim_release(name->claimed, name->path, error))
            return false;
    struct stat status;
    if (fsync(output->fd) != 0 || fstat(output->fd, &status) != 0)
        return fail_system(error, errno, output->name);
    claims->journal.output = file_identity(&status);
    return list_in_journal(claims, INPUT_OK, error) &&
           journal_write(&claims->journal, output->target, error);
}

void claims_free(struct claims *claims) {
    journal_free(&claims->journal);
    vec_free(&claims->names);
    vec_free(&claims->files);
}
