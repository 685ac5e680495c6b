#include "update/idleness.h"

#include <errno.h>

static enum idleness unknown(struct error *error, const char *why) {
    error_set(error, ERROR_FILE, "%s", why);
    return IDLENESS_UNKNOWN;
}

enum idleness idleness_of(struct os_use_probe *probe, int fd, const char *path,
                          const struct os_file_info *info, struct error *error) {
    switch (os_file_use(probe, fd, path, info)) {
    case OS_IDLE:
        return IDLE;
    case OS_IDLE_UNLESS_MAPPED:
        return IDLE_UNLESS_MAPPED;
    case OS_IN_USE:
        return IN_USE;
    case OS_UNKNOWN_REMOTE:
        return unknown(error, "it is on a network file system, where a program on another host may "
                              "be writing it: let the programs write to a local disk");
    case OS_UNKNOWN_NOT_OWNER:
        return unknown(error, "only its owner can tell whether a program is writing it: merge as "
                              "that user");
    case OS_UNKNOWN_FILE_SYSTEM:
        return unknown(error, "its file system grants no lease, which would tell whether a program "
                              "is writing it");
    case OS_UNKNOWN_HOST:
        return unknown(error, "this build of profmerge cannot tell whether a program is writing "
                              "it: merge without that option, once the programs have ended");
    case OS_UNKNOWN_ERROR:
        break;
    }
    return unknown(error, os_error_text(errno));
}

static struct str key_of(const struct os_file_id *id) {
    return (struct str){(const char *)id, sizeof *id};
}

static bool lacks_memory(void) {
    errno = ENOMEM;
    return false;
}

static bool note_file(void *argument, struct os_file_id id, const char *name) {
    struct mappings *mappings = argument;
    return (strset_add(&mappings->keys, key_of(&id), NULL) &&
            strset_add(&mappings->keys, str_from(name), NULL)) ||
           lacks_memory();
}

static bool note_hidden_user(void *argument, uint32_t user) {
    struct mappings *mappings = argument;
    return vec_push(&mappings->hidden_users, user) || lacks_memory();
}

static bool note_guarded(void *argument, struct os_guarded_process process) {
    struct mappings *mappings = argument;
    return vec_push(&mappings->guarded, process) || lacks_memory();
}

// Such processes are too common to stop every round. But a program maps its profile as it starts,
// and writes to it from then on.
static bool is_suspect(const struct os_guarded_process *process, const char *path,
                       const struct os_file_info *info) {
    enum { SECONDS_TO_START = 2 };
    double born, modified = (double)info->modified.tv_sec + 1;
    return os_user_may_write(process->user, info) && process->started <= modified &&
           process->started >= (os_birth_time(path, &born) ? born : modified) - SECONDS_TO_START;
}

bool mappings_scan(struct mappings *mappings, struct error *error) {
    if (os_scan_mappings(
            &(struct os_mapping_visitor){note_file, note_hidden_user, note_guarded, mappings}))
        return true;
    if (errno == ENOTSUP)
        return fail(error, ERROR_FILE,
                    "on its file system, only /proc can tell whether a program has it mapped");
    if (errno == EAGAIN)
        return fail(error, ERROR_FILE,
                    "processes come and go too fast to tell whether one has it mapped: run the "
                    "command again");
    return errno == ENOMEM ? fail_memory(error) : fail_system(error, errno, "/proc");
}

enum idleness mappings_judge(const struct mappings *mappings, const char *path,
                             struct error *error) {
    struct os_file_info info;
    char real[OS_PATH_SIZE];
    if (!os_path_info(path, &info))
        return unknown(error, os_error_text(errno));
    const char *name = os_path_name(os_real_path(path, real) ? real : path);
    if (strset_find(&mappings->keys, str_from(name), NULL) ||
        strset_find(&mappings->keys, key_of(&info.id), NULL))
        return IN_USE;
    VEC_FOR (process, &mappings->guarded)
        if (is_suspect(process, path, &info))
            return IN_USE;
    VEC_FOR (user, &mappings->hidden_users)
        if (os_user_may_write(*user, &info))
            return unknown(error, "another user's program may have it mapped, which its file "
                                  "system does not show: let the programs write to a volume");
    return IDLE;
}

void mappings_free(struct mappings *mappings) {
    strset_free(&mappings->keys);
    vec_free(&mappings->hidden_users);
    vec_free(&mappings->guarded);
}
