#include "update/round.h"

#include "io/paths.h"
#include "io/sync.h"
#include "os/os.h"
#include "update/eligibility.h"
#include "update/idleness.h"
#include "update/output_lock.h"
#include "update/recovery.h"

#include <errno.h>
#include <stdio.h>

#define IS_IN_USE "it is in use, and is left for the next round"
#define HAS_GONE "it has gone"

enum { FILES_PER_TASK = 256 };

#define NAMES_FOR(name, round, file)                                         \
    for (struct taken_name *name = name_at(round, (file)->first_name); name; \
         name = name_at(round, name->next))

static struct taken_name *name_at(const struct round *round, uint32_t link) {
    return link ? &round->names.items[link - 1] : NULL;
}

// A link to a file that is taken too will lead nowhere, so a name that is no link comes first.
static const struct taken_name *main_name(const struct round *round,
                                          const struct taken_file *file) {
    return name_at(round, file->first_name);
}

// Neighbours in a list mostly share their directory, whose real path is slow to find.
struct directory {
    struct str given;
    char *real;
};

static const char *real_path_of(struct round *round, struct directory *last, const char *path) {
    if (!last->real || !str_equal(last->given, path_directory(path))) {
        free(last->real);
        *last = (struct directory){path_directory(path), path_real_directory(path)};
    }
    if (!last->real)
        return NULL;
    size_t size = strlen(last->real) + strlen(os_path_name(path)) + 1;
    char *real = arena_allocate(&round->journal.text, size);
    if (real)
        snprintf(real, size, "%s%s", last->real, os_path_name(path));
    return real;
}

// Each name is renamed once: a second time, it could replace the file with a newer one. `known` has
// the real paths, in the order of the names.
static bool add_name(struct round *round, struct directory *last, struct strset *known,
                     struct input *input, struct error *error) {
    while (round->files.count < input->file)
        if (!vec_push(&round->files, (struct taken_file){0}))
            return fail_memory(error);
    struct taken_file *file = &round->files.items[input->file - 1];
    struct taken_name name = {input->path, real_path_of(round, last, input->path),
                              .file = input->file, .is_link = input->is_link};
    if (!name.real_path)
        return fail_system(error, errno, input->path);
    uint32_t id;
    if (!strset_add(known, str_from(name.real_path), &id))
        return fail_memory(error);
    file->was_named |= input->was_named;
    if (id < round->names.count) {
        // If the name led to another file a moment before, it still stands for only one.
        if (round->names.items[id].file != input->file)
            input->weight = input->file = 0;
        return true;
    }
    if (!vec_reserve(&round->names, 1) ||
        !(name.taken = path_with_mark(name.path, &round->journal.mark)))
        return fail_memory(error);
    uint32_t *place = name.is_link && file->first_name ? &name_at(round, file->first_name)->next
                                                       : &file->first_name;
    name.next = *place;
    round->names.items[round->names.count++] = name;
    *place = (uint32_t)round->names.count;
    return true;
}

static bool add_names(struct round *round, struct input_list *list, struct error *error) {
    struct directory last = {0};
    struct strset known = {0};
    bool ok = mark_make(&round->journal.mark) || fail_system(error, errno, "a round needs a name");
    VEC_FOR (input, &list->inputs)
        ok = ok && (!input->file || add_name(round, &last, &known, input, error));
    strset_free(&known);
    free(last.real);
    last.real = ok ? path_real_directory(round->target) : NULL;
    ok = ok && (last.real || fail_system(error, errno, round->target)) &&
         ((round->journal.home = arena_copy(&round->journal.text, str_from(last.real))) ||
          fail_memory(error));
    free(last.real);
    return ok;
}

// What one thread has for its files.
struct hands {
    struct round *round;
    struct os_use_probe probe;
    struct profile_file scratch;
};

typedef bool file_step(struct hands *hands, struct taken_file *file, struct error *error);

struct pass {
    struct round *round;
    file_step *step;
    enum input_status status;
};

static bool run_pass(void *argument, size_t task, struct error *error) {
    const struct pass *pass = argument;
    struct hands hands = {.round = pass->round};
    size_t end = MIN((task + 1) * FILES_PER_TASK, pass->round->files.count);
    bool ok = true;
    for (size_t i = task * FILES_PER_TASK; ok && i < end; i++) {
        struct taken_file *file = &pass->round->files.items[i];
        ok = !file->first_name || file->status != pass->status || pass->step(&hands, file, error);
    }
    source_free(&hands.scratch.source);
    return ok;
}

static bool for_each_file(struct round *round, enum input_status status, file_step *step,
                          struct error *error) {
    return pool_run(round->pool, (round->files.count + FILES_PER_TASK - 1) / FILES_PER_TASK,
                    run_pass, &(struct pass){round, step, status}, error);
}

static bool leave(struct taken_file *file, enum input_status status, const char *reason,
                  struct error *error) {
    file->status = status;
    return !reason || (file->reason = strdup(reason)) || fail_memory(error);
}

// The error has the cause.
static bool refuse(const char *path, struct error *error) {
    struct error cause = *error;
    error_set(error, cause.kind, "--remove-inputs cannot take it: %s", cause.text);
    error_prefix(error, path);
    return false;
}

static bool heed(struct taken_file *file, const char *path, enum idleness idleness,
                 struct error *error) {
    file->may_be_mapped = idleness == IDLE_UNLESS_MAPPED;
    return idleness == IN_USE ? leave(file, INPUT_DEFERRED, IS_IN_USE, error)
                              : idleness != IDLENESS_UNKNOWN || refuse(path, error);
}

// Leaves `fd` negative if it has given the file a status.
static bool open_file(struct taken_file *file, const char *location, const char *path, int *fd,
                      struct os_file_info *info, struct error *error) {
    *fd = os_open(location, OS_READ_NOW);
    if (*fd >= 0 && os_file_info(*fd, info))
        return true;
    int failure = errno;
    if (*fd >= 0)
        os_close(*fd);
    *fd = -1;
    if (failure == ENOENT)
        return leave(file, INPUT_SKIPPED, HAS_GONE, error);
    // Only its name can tell whether it is a profile.
    if (failure == EACCES && !file->was_named && !strstr(os_path_name(path), ".prof"))
        return leave(file, INPUT_BAD, os_error_text(failure), error);
    error_set_system(error, failure, NULL);
    return heed(file, path, failure == EWOULDBLOCK ? IN_USE : IDLENESS_UNKNOWN, error);
}

// A program makes its file when it starts and fills it at exit, so an empty one is left alone. But
// no program comes back to a spare name.
static bool leave_empty(struct hands *hands, struct taken_file *file, int fd,
                        const struct os_file_info *info, struct error *error) {
    const struct taken_name *name = main_name(hands->round, file);
    struct os_file_info now;
    if (path_is_spare(name->path) && !name->next && !name->is_link &&
        idleness_of(&hands->probe, fd, name->path, info, error) <= IDLE_UNLESS_MAPPED &&
        os_file_info(fd, &now) && !now.size && os_remove(name->path))
        file->first_name = 0;
    file->format = &FORMAT_EMPTY;
    return leave(file, INPUT_EMPTY, NULL, error);
}

static bool look_inside(struct hands *hands, struct taken_file *file, int fd,
                        const struct os_file_info *info, struct error *error) {
    const char *path = main_name(hands->round, file)->path;
    struct error fault;
    enum input_status verdict =
        eligibility_of(fd, path, file->was_named, &hands->scratch, &file->format, &fault);
    if (verdict == INPUT_BAD && fault.kind == ERROR_RESOURCES)
        return fail(error, fault.kind, "%s", fault.text);
    if (verdict == INPUT_UNREAD)
        return heed(file, path, idleness_of(&hands->probe, fd, path, info, error), error);
    // It may be a profile whose start is being written.
    if (!file->format && idleness_of(&hands->probe, fd, path, info, error) == IN_USE)
        return heed(file, path, IN_USE, error);
    return leave(file, verdict, verdict == INPUT_BAD ? fault.text : NULL, error);
}

static bool examine(struct hands *hands, struct taken_file *file, struct error *error) {
    NAMES_FOR (name, hands->round, file)
        if (path_has_mark(name->path, NULL))
            return leave(file, INPUT_DEFERRED,
                         "a round of another output has taken it, and settles it when it ends or "
                         "is repeated",
                         error);
    const char *path = main_name(hands->round, file)->path;
    struct os_file_info info;
    int fd;
    if (!open_file(file, path, path, &fd, &info, error))
        return false;
    if (fd < 0)
        return true;
    bool ok = (info.size ? look_inside : leave_empty)(hands, file, fd, &info, error);
    os_close(fd);
    return ok;
}

// Gives 0 or an errno value. An update that had read the file would write its content back.
static int rename_name(const struct taken_file *file, const struct taken_name *name) {
    struct output_lock lock = {0};
    bool may_be_output = !file->format->is_written_by_programs && !name->is_link;
    int failure = may_be_output ? output_lock_borrow(&lock, name->path) : 0;
    failure = failure || os_rename(name->path, name->taken) ? failure : errno;
    output_lock_release(&lock);
    return failure;
}

// Of links that lead through one another, only the last still leads to the file.
static void put_working_link_first(const struct round *round, const struct taken_file *file) {
    struct taken_name *first = name_at(round, file->first_name);
    NAMES_FOR (name, round, file) {
        if (!os_exists(name->taken))
            continue;
        struct taken_name working = *name, broken = *first;
        working.next = first->next;
        broken.next = name->next;
        *name = broken;
        *first = working;
        return;
    }
}

static bool rename_file(struct round *round, struct taken_file *file, struct error *error) {
    file->is_renamed = true;
    NAMES_FOR (name, round, file) {
        int failure = rename_name(file, name);
        if (failure == EWOULDBLOCK)
            return leave(file, INPUT_DEFERRED, "it is the output of another round", error);
        if (failure == ENAMETOOLONG)
            return leave(file, INPUT_BAD, "its name is too long for --remove-inputs to mark it",
                         error);
        if (failure && failure != ENOENT) {
            error_set_system(error, failure, "it cannot be renamed");
            return refuse(name->path, error);
        }
        // Another round was quicker.
        if (failure)
            return leave(file, INPUT_SKIPPED, HAS_GONE, error);
    }
    if (main_name(round, file)->is_link)
        put_working_link_first(round, file);
    return true;
}

// In one pass, since renames in one directory take turns: one thread examines while another
// renames.
static bool take_file(struct hands *hands, struct taken_file *file, struct error *error) {
    return examine(hands, file, error) &&
           (file->status != INPUT_UNREAD || !file->format->is_written_by_programs ||
            rename_file(hands->round, file, error));
}

// Those that may be outputs need a lock each, which only one thread may make.
static bool take_the_rest(struct round *round, struct error *error) {
    VEC_FOR (file, &round->files)
        if (file->first_name && file->status == INPUT_UNREAD && !file->is_renamed &&
            !rename_file(round, file, error))
            return false;
    return true;
}

// The names were looked at one after another, and one may have passed to a newer file since.
static bool all_names_agree(const struct round *round, const struct taken_file *file,
                            struct os_file_id id) {
    NAMES_FOR (name, round, file) {
        struct os_file_info info;
        if (name != main_name(round, file) && os_path_info(name->taken, &info) &&
            !os_same_file(info.id, id))
            return false;
    }
    return true;
}

// A program that opened the file just before its rename shows up only now.
static bool check_idle(struct hands *hands, struct taken_file *file, struct error *error) {
    const struct taken_name *name = main_name(hands->round, file);
    struct os_file_info info;
    int fd;
    if (!open_file(file, name->taken, name->path, &fd, &info, error))
        return false;
    if (fd < 0)
        return true;
    enum idleness idleness = all_names_agree(hands->round, file, info.id)
                                 ? idleness_of(&hands->probe, fd, name->taken, &info, error)
                                 : IN_USE;
    // Its last writer may have closed it only after it was opened here.
    bool ok = heed(file, name->path, idleness, error) &&
              (os_file_info(fd, &info) || fail_system(error, errno, name->path));
    os_close(fd);
    file->size = info.size;
    file->modified = info.modified;
    return ok;
}

static bool check_mappings(struct round *round, struct error *error) {
    struct mappings mappings = {0};
    bool ok = true, is_scanned = false;
    VEC_FOR (file, &round->files) {
        if (!ok || file->status != INPUT_UNREAD || !file->may_be_mapped)
            continue;
        const struct taken_name *name = main_name(round, file);
        ok = is_scanned =
            is_scanned || mappings_scan(&mappings, error) || refuse(name->path, error);
        ok = ok && heed(file, name->path, mappings_judge(&mappings, name->taken, error), error);
    }
    mappings_free(&mappings);
    return ok;
}

// Has the journal list the names of the files that have this status.
static bool list_in_journal(struct round *round, enum input_status status, struct error *error) {
    round->journal.paths.count = 0;
    VEC_FOR (file, &round->files)
        NAMES_FOR (name, round, file)
            if (file->status == status && !vec_push(&round->journal.paths, name->real_path))
                return fail_memory(error);
    return true;
}

// The directories of the files that were renamed, but not of those that are merged by now.
static bool sync_renamed(const struct round *round, struct error *error) {
    VEC(const char *) paths = {0};
    bool ok = true;
    VEC_FOR (file, &round->files)
        NAMES_FOR (name, round, file)
            if (file->is_renamed && file->status != INPUT_OK)
                ok = ok && vec_push(&paths, name->path);
    ok = (ok || fail_memory(error)) && sync_directories_of(paths.items, paths.count, error);
    vec_free(&paths);
    return ok;
}

static void direct_inputs(const struct round *round, struct input_list *list) {
    size_t kept = 0;
    VEC_FOR (input, &list->inputs) {
        const struct taken_file *file = input->file ? &round->files.items[input->file - 1] : NULL;
        if (file && file->first_name) {
            input->location = main_name(round, file)->taken;
            input->status = file->status;
            input->reason = file->reason;
            input->facts.format = file->format;
        }
        if (input->weight && (!file || file->first_name))
            list->inputs.items[kept++] = *input;
    }
    list->inputs.count = kept;
}

bool round_take(struct round *round, struct input_list *list, struct error *error) {
    round->journal.seal = "";
    if (!add_names(round, list, error) || !list_in_journal(round, INPUT_UNREAD, error))
        return false;
    if (round->journal.paths.count &&
        !(journal_write(&round->journal, round->target, error) &&
          for_each_file(round, INPUT_UNREAD, take_file, error) && take_the_rest(round, error) &&
          sync_renamed(round, error) && for_each_file(round, INPUT_UNREAD, check_idle, error) &&
          check_mappings(round, error)))
        return false;
    direct_inputs(round, list);
    return true;
}

static bool check_unchanged(struct hands *hands, struct taken_file *file, struct error *error) {
    const struct taken_name *name = main_name(hands->round, file);
    struct os_file_info info;
    return (os_path_info(name->taken, &info) && info.size == file->size &&
            info.modified.tv_sec == file->modified.tv_sec &&
            info.modified.tv_nsec == file->modified.tv_nsec) ||
           fail(error, ERROR_FILE,
                "%s: it changed while it was merged, so nothing is written or removed: run the "
                "command again",
                name->path);
}

// Once the journal is sealed, every file with its mark counts as merged.
static bool give_back_the_rest(struct round *round, struct error *error) {
    VEC_FOR (file, &round->files)
        NAMES_FOR (name, round, file)
            if (file->is_renamed && file->status != INPUT_OK &&
                !give_back(name->taken, name->path, NULL, error))
                return false;
    return sync_renamed(round, error);
}

bool round_seal(struct round *round, const struct input_list *list, struct output *output,
                struct error *error) {
    VEC_FOR (input, &list->inputs)
        if (input->file && input->status == INPUT_OK)
            round->files.items[input->file - 1].status = INPUT_OK;
    if (!for_each_file(round, INPUT_OK, check_unchanged, error) ||
        !give_back_the_rest(round, error) || !list_in_journal(round, INPUT_OK, error))
        return false;
    if (!round->journal.paths.count)
        return true;
    struct digest digest;
    if (!output_stage(output, NEXT_OUTPUT_ROLE, error) ||
        !digest_of_file(output->temporary, &digest, error))
        return false;
    round->journal.seal = arena_copy(&round->journal.text, str_from(digest.text));
    return (round->journal.seal || fail_memory(error)) &&
           journal_write(&round->journal, round->target, error);
}

void round_free(struct round *round) {
    journal_free(&round->journal);
    VEC_FOR (name, &round->names)
        free(name->taken);
    VEC_FOR (file, &round->files)
        free(file->reason);
    vec_free(&round->names);
    vec_free(&round->files);
}
