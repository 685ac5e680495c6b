// Counts processors by this process's affinity, and by the quotas of its cgroups.
#define _GNU_SOURCE
#include "os/linux/small_file.h"
#include "os/os.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CGROUP_MOUNTS "/sys/fs/cgroup"

unsigned os_processors_allowed(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (unsigned)count : 1;
}

// A group's folder is `path` below the mount of its `controllers`, which version 2 has none of.
struct cgroup {
    const char *controllers, *path;
    size_t path_size;
};

enum { SETTING_SIZE = 64 };

static const char *read_setting(struct cgroup group, const char *name, char room[SETTING_SIZE]) {
    char path[OS_PATH_SIZE];
    snprintf(path, sizeof path, CGROUP_MOUNTS "/%s%.*s/%s", group.controllers, (int)group.path_size,
             group.path, name);
    return read_small_file(path, room, SETTING_SIZE);
}

// In processors; UINT_MAX if it has none, and 0 if there is no such group.
static unsigned quota_of(struct cgroup group) {
    char room[SETTING_SIZE], *rest;
    bool is_version_1 = *group.controllers;
    const char *setting = read_setting(group, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", room);
    if (!*setting)
        return 0;
    // No quota is spelled -1 or max.
    if (*setting < '0' || *setting > '9')
        return UINT_MAX;
    uint64_t quota = strtoull(setting, &rest, 10);
    uint64_t period =
        strtoull(is_version_1 ? read_setting(group, "cpu.cfs_period_us", room) : rest, NULL, 10);
    if (!period || quota / period >= UINT_MAX)
        return UINT_MAX;
    return quota ? (unsigned)(quota / period) + (quota % period > 0) : 1;
}

// Of two quotas, where 0 is none.
static unsigned lesser(unsigned a, unsigned b) {
    return !a || (b && b < a) ? b : a;
}

// The least quota of a group and of those around it; 0 if the mount shows none but its root.
static unsigned least_quota(struct cgroup group) {
    unsigned least = 0;
    for (; group.path_size > 1; group.path_size--) {
        least = lesser(least, quota_of(group));
        while (group.path_size > 1 && group.path[group.path_size - 1] != '/')
            group.path_size--;
    }
    return least;
}

// A container often has its own group mounted as the root, while paths still start at the host's.
static unsigned quota_within_mount(const char *controllers, const char *path) {
    unsigned at_root = quota_of((struct cgroup){controllers, "", 0}), below = 0;
    for (; !below && path && *path; path = strchr(path + 1, '/'))
        below = least_quota((struct cgroup){controllers, path, strlen(path)});
    return lesser(at_root, below);
}

static bool limits_processors(const char *controllers) {
    for (const char *at = controllers; (at = strstr(at, "cpu")); at++)
        if ((at == controllers || at[-1] == ',') && (!at[3] || at[3] == ','))
            return true;
    return !*controllers;
}

unsigned os_processors_available(void) {
    char room[2 * OS_PATH_SIZE];
    unsigned count = os_processors_allowed();
    // Each line is NUMBER:CONTROLLERS:PATH.
    char *lines = read_small_file("/proc/self/cgroup", room, sizeof room);
    while (lines && count > 1) {
        char *rest = strsep(&lines, "\n");
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (rest && limits_processors(controllers))
            count = lesser(count, quota_within_mount(controllers, rest));
    }
    return count;
}
