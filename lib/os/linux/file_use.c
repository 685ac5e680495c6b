// Linux grants a write lease only on a file that nobody else has open or mapped. But a file system
// that is stacked on another hands its mappings down, where the lease does not see them.
#define _GNU_SOURCE
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/statfs.h>
#include <unistd.h>

// By the types of statfs(2). A zero ends each list.
static const uint32_t STACKED[] = {
    0x794c7630, // overlayfs
    0x61756673, // aufs
    0x0000f15f, // eCryptfs
    0x65735546, // FUSE
    0x01021997, // 9p
    0,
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
    0,
};

static bool is_listed(uint32_t type, const uint32_t *types) {
    while (*types && *types != type)
        types++;
    return *types;
}

static bool learn_volume(struct os_use_probe *probe, int fd, uint64_t volume) {
    if (probe->has_volume && probe->volume == volume)
        return true;
    struct statfs system;
    if (fstatfs(fd, &system) != 0)
        return false;
    *probe = (struct os_use_probe){.volume = volume,
                                   .has_volume = true,
                                   .is_remote = is_listed((uint32_t)system.f_type, REMOTE),
                                   .hides_mappings = is_listed((uint32_t)system.f_type, STACKED)};
    return true;
}

// Gives 0 or an errno value. Someone who opens the file now sends a signal: let that be one that
// does nothing.
static int take_lease(int fd) {
    return fcntl(fd, F_SETSIG, SIGURG) == 0 && fcntl(fd, F_SETLEASE, F_WRLCK) == 0 ? 0 : errno;
}

// Some file systems call every file busy, even a new one that has no name.
static bool refuses_all_leases(const char *path) {
    char parent[OS_PATH_SIZE];
    int fd = os_path_parent(path, parent) ? open(parent, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
    bool refuses = fd >= 0 && take_lease(fd) == EAGAIN;
    if (fd >= 0)
        close(fd);
    return refuses;
}

enum os_file_use os_file_use(struct os_use_probe *probe, int fd, const char *path,
                             const struct os_file_info *info) {
    if (!learn_volume(probe, fd, info->id.volume))
        return OS_UNKNOWN_ERROR;
    if (probe->is_remote)
        return OS_UNKNOWN_REMOTE;
    int failure = take_lease(fd);
    if (!failure) {
        probe->has_shown_an_idle_file = true;
        return probe->hides_mappings ? OS_IDLE_UNLESS_MAPPED : OS_IDLE;
    }
    if (failure == EAGAIN && (probe->has_shown_an_idle_file || !refuses_all_leases(path)))
        return OS_IN_USE;
    return failure == EACCES ? OS_UNKNOWN_NOT_OWNER : OS_UNKNOWN_FILE_SYSTEM;
}
