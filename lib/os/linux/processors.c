#include "base/processors.h"

#include "base/numbers.h"
#include "base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#define CGROUP_MOUNTS "/sys/fs/cgroup"

unsigned processors_allowed(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)MAX(count, 1);
}

// Empty if it cannot be read.
static struct str read_small_file(const char *path, char *room, size_t size) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, room, size);
    if (fd >= 0)
        close(fd);
    return text_trim((struct str){room, (size_t)MAX(got, 0)});
}

// A group's folder is `path` below the mount of its `controllers`, which version 2 has none of.
struct cgroup {
    struct str controllers, path;
};

enum { SETTING_SIZE = 64 };

static struct str read_setting(struct cgroup group, const char *name, char room[SETTING_SIZE]) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, CGROUP_MOUNTS "/%.*s%.*s/%s", (int)group.controllers.size,
             group.controllers.data, (int)group.path.size, group.path.data, name);
    return read_small_file(path, room, SETTING_SIZE);
}

// In processors; UINT_MAX if it has none, and 0 if there is no such group.
static unsigned quota_of(struct cgroup group) {
    char rooms[2][SETTING_SIZE];
    bool is_version_1 = group.controllers.size;
    struct str rest = read_setting(group, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", rooms[0]);
    uint64_t quota, period;
    if (!rest.size)
        return 0;
    // No quota is spelled -1 or max.
    if (!parse_decimal(text_split(&rest, ' '), &quota) ||
        !parse_decimal(is_version_1 ? read_setting(group, "cpu.cfs_period_us", rooms[1]) : rest,
                       &period) ||
        !period)
        return UINT_MAX;
    return (unsigned)MIN(MAX(quota / period + (quota % period > 0), 1), UINT_MAX);
}

// The least quota of a group and of those around it; 0 if the mount shows none but its root.
static unsigned least_quota(struct cgroup group) {
    unsigned least = 0;
    for (; group.path.size > 1; group.path.size--) {
        unsigned quota = quota_of(group);
        least = least && quota ? MIN(least, quota) : least | quota;
        while (group.path.size > 1 && group.path.data[group.path.size - 1] != '/')
            group.path.size--;
    }
    return least;
}

// A container often has its own group mounted as the root, while paths still start at the host's.
static unsigned quota_within_mount(struct cgroup group) {
    unsigned at_root = quota_of((struct cgroup){group.controllers, STR("")}), below = 0;
    while (group.path.size > 1 && !(below = least_quota(group))) {
        const char *next = memchr(group.path.data + 1, '/', group.path.size - 1);
        group.path = next ? str_skip(group.path, (size_t)(next - group.path.data)) : STR("");
    }
    return MIN(at_root ? at_root : UINT_MAX, below ? below : UINT_MAX);
}

static bool limits_processors(struct str controllers) {
    bool found = !controllers.size;
    while (controllers.size)
        found |= str_equal(text_split(&controllers, ','), STR("cpu"));
    return found;
}

unsigned processors_available(void) {
    char room[2 * PATH_MAX];
    unsigned count = processors_allowed();
    // Each line is NUMBER:CONTROLLERS:PATH.
    struct str lines = read_small_file("/proc/self/cgroup", room, sizeof room);
    while (lines.size && count > 1) {
        struct cgroup group = {.path = text_split(&lines, '\n')};
        text_split(&group.path, ':');
        group.controllers = text_split(&group.path, ':');
        unsigned quota = limits_processors(group.controllers) ? quota_within_mount(group) : count;
        count = MIN(count, quota);
    }
    return count;
}
