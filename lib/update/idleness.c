// Linux grants a write lease only on a file that nobody else has open or mapped. A file system that
// is stacked on another hands its mappings down, where the lease does not see them: those are
// looked up in /proc.
#include "update/idleness.h"

#include "base/text.h"
#include "io/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { MAX_PASSES = 200 };

// By the types of statfs(2).
static const uint32_t STACKED[] = {
    0x794c7630, // overlayfs
    0x61756673, // aufs
    0x0000f15f, // eCryptfs
    0x65735546, // FUSE
    0x01021997, // 9p
};
static const uint32_t REMOTE[] = {
    0x00006969, // NFS
    0xff534d42, // CIFS
    0xfe534d42, // SMB2
    0x00c36400, // Ceph
    0x5346414f, // OpenAFS
    0x6b414653, // AFS
    0x0bd00bd0, // Lustre
    0x47504653, // GPFS
    0x01161970, // GFS2
    0x7461636f, // OCFS2
};

static bool is_listed(uint32_t type, const uint32_t *types, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (types[i] == type)
            return true;
    return false;
}

// Gives 0 or an errno value. Someone who opens the file now sends a signal: let that be one that
// does nothing.
static int take_lease(int fd) {
    return fcntl(fd, F_SETSIG, SIGURG) == 0 && fcntl(fd, F_SETLEASE, F_WRLCK) == 0 ? 0 : errno;
}

// Some file systems call every file busy, even a new one that has no name.
static bool refuses_all_leases(const char *path) {
    int fd = open_directory_of(path, O_TMPFILE | O_RDWR);
    bool refuses = fd >= 0 && take_lease(fd) == EAGAIN;
    if (fd >= 0)
        close(fd);
    return refuses;
}

static enum idleness unknown(struct error *error, const char *why) {
    error_set(error, ERROR_FILE, "%s", why);
    return IDLENESS_UNKNOWN;
}

enum idleness idleness_of(struct idleness_probe *probe, int fd, const char *path,
                          const struct stat *status, struct error *error) {
    if (!probe->has_device || probe->device != status->st_dev) {
        struct statfs system;
        if (fstatfs(fd, &system) != 0)
            return unknown(error, strerror(errno));
        uint32_t type = (uint32_t)system.f_type;
        *probe = (struct idleness_probe){true, is_listed(type, STACKED, COUNT_OF(STACKED)),
                                         is_listed(type, REMOTE, COUNT_OF(REMOTE)),
                                         .device = status->st_dev};
    }
    if (probe->is_remote)
        return unknown(error, "it is on a network file system, where a program on another host may "
                              "be writing it: let the programs write to a local disk");
    int failure = take_lease(fd);
    if (!failure) {
        probe->has_granted_a_lease = true;
        return probe->hides_mappings ? IDLE_UNLESS_MAPPED : IDLE;
    }
    if (failure == EAGAIN && (probe->has_granted_a_lease || !refuses_all_leases(path)))
        return IN_USE;
    return unknown(error, failure == EACCES
                              ? "only its owner can tell whether a program is writing it: merge "
                                "as that user"
                              : "its file system grants no lease, which would tell whether a "
                                "program is writing it");
}

struct identity {
    uint64_t device, inode;
};

static struct str key_of(const struct identity *identity) {
    return (struct str){(const char *)identity, sizeof *identity};
}

// RANGE PERMISSIONS OFFSET MAJOR:MINOR INODE PATH. Kernels differ in whether the numbers are those
// of the stacked file or of the one below, so the name is kept too.
static bool note_mapping(struct mappings *mappings, struct str line) {
    text_split(&line, ' ');
    struct str permissions = text_split(&line, ' ');
    if (!permissions.size || permissions.data[permissions.size - 1] != 's')
        return true;
    text_split(&line, ' ');
    char *end;
    unsigned long major = strtoul(line.data, &end, 16), minor = strtoul(end + !!*end, &end, 16);
    struct identity identity = {makedev((unsigned)major, (unsigned)minor), strtoull(end, NULL, 10)};
    return strset_add(&mappings->keys, key_of(&identity), NULL) &&
           strset_add(&mappings->keys, text_trim(str_from(path_name(line.data))), NULL);
}

// Sets `has_ended` if the process may have gone before all of its mappings were read.
static bool scan_process(struct mappings *mappings, const char *pid, bool *has_ended,
                         struct error *error) {
    char path[sizeof "/proc//maps" + NAME_MAX], *line = NULL;
    snprintf(path, sizeof path, "/proc/%s/maps", pid);
    FILE *maps = fopen(path, "re");
    struct stat status;
    if (!maps && (errno == EACCES || errno == EPERM))
        return stat(path, &status) != 0 || vec_push(&mappings->hidden_users, status.st_uid) ||
               fail_memory(error);
    if (!maps) {
        *has_ended = true;
        return errno == ENOENT || errno == ESRCH || fail_system(error, errno, path);
    }
    size_t room = 0;
    bool ok = true;
    errno = 0;
    for (ssize_t size; ok && (size = getline(&line, &room, maps)) > 0;)
        ok = note_mapping(mappings, (struct str){line, (size_t)size});
    ok = (ok && errno != ENOMEM) || fail_memory(error);
    char first;
    *has_ended |= pread(fileno(maps), &first, 1, 0) != 1;
    free(line);
    fclose(maps);
    return ok;
}

// A process that ends may leave a child, which this pass has not listed.
static bool scan_new_processes(struct mappings *mappings, struct strset *seen, bool *has_ended,
                               struct error *error) {
    DIR *processes = opendir("/proc");
    if (!processes)
        return fail_system(error, errno, "/proc");
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(processes));) {
        struct str pid = str_from(entry->d_name);
        if (is_digit(*pid.data) && !strset_find(seen, pid, NULL))
            ok = (strset_add(seen, pid, NULL) || fail_memory(error)) &&
                 scan_process(mappings, pid.data, has_ended, error);
    }
    closedir(processes);
    return ok;
}

bool mappings_scan(struct mappings *mappings, struct error *error) {
    struct strset seen = {0};
    bool ok = access("/proc/self/maps", R_OK) == 0 ||
              fail(error, ERROR_FILE,
                   "on its file system, only /proc can tell whether a program has it mapped");
    bool has_ended = true;
    for (int pass = 0; ok && has_ended; pass++) {
        has_ended = false;
        ok = pass < MAX_PASSES ? scan_new_processes(mappings, &seen, &has_ended, error)
                               : fail(error, ERROR_FILE,
                                      "processes come and go too fast to tell whether one has it "
                                      "mapped: run the command again");
    }
    strset_free(&seen);
    return ok;
}

enum idleness mappings_judge(const struct mappings *mappings, const char *path,
                             struct error *error) {
    struct stat status;
    char real[PATH_MAX];
    if (stat(path, &status) != 0)
        return unknown(error, strerror(errno));
    if (strset_find(&mappings->keys, str_from(path_name(realpath(path, real) ? real : path)),
                    NULL) ||
        strset_find(&mappings->keys, key_of(&(struct identity){status.st_dev, status.st_ino}),
                    NULL))
        return IN_USE;
    // Those of root are left out, since any process that guards its memory passes for one.
    VEC_FOR (user, &mappings->hidden_users)
        if (*user && (*user == status.st_uid || status.st_mode & (S_IWGRP | S_IWOTH)))
            return unknown(error, "another user's program may have it mapped, which its file "
                                  "system does not show: let the programs write to a volume");
    return IDLE;
}

void mappings_free(struct mappings *mappings) {
    strset_free(&mappings->keys);
    vec_free(&mappings->hidden_users);
}
