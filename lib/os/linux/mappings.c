// Looks up in /proc which files the processes of this PID namespace have mapped.
#define _GNU_SOURCE
#include "os/os.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { MAX_PASSES = 200, PID_LIMIT = 1 << 22 }; // the highest pid_max: see proc(5)

struct scan {
    const struct os_mapping_visitor *visitor;
    unsigned char *seen; // a bit for each process id
    bool has_ended;      // some process may have gone before all of its mappings were read
};

static char *next_field(char *field) {
    field += strcspn(field, " ");
    return field + (*field == ' ');
}

// RANGE PERMISSIONS OFFSET MAJOR:MINOR INODE PATH. Kernels differ in whether the numbers are those
// of a stacked file or of the one below, so the name is given too.
static bool visit_line(const struct os_mapping_visitor *visitor, char *line) {
    char *permissions = next_field(line), *end;
    if (strcspn(permissions, " ") != 4 || permissions[3] != 's')
        return true;
    unsigned long major = strtoul(next_field(next_field(permissions)), &end, 16);
    unsigned long minor = strtoul(end + !!*end, &end, 16);
    struct os_file_id id = {makedev((unsigned)major, (unsigned)minor), strtoull(end, &end, 10)};
    end[strcspn(end, "\n")] = '\0';
    return visitor->file(visitor->argument, id, os_path_name(end));
}

// These two give 0 or an errno value.

static int scan_process(struct scan *scan, unsigned long pid) {
    const struct os_mapping_visitor *visitor = scan->visitor;
    char path[32], *line = NULL;
    snprintf(path, sizeof path, "/proc/%lu/maps", pid);
    FILE *maps = fopen(path, "re");
    if (!maps && (errno == EACCES || errno == EPERM)) {
        struct os_file_info info;
        // Those of root are left out, since any process that guards its memory passes for one.
        bool ok = !os_path_info(path, &info) || !info.owner ||
                  visitor->hidden_user(visitor->argument, info.owner);
        return ok ? 0 : errno;
    }
    if (!maps) {
        scan->has_ended = true;
        return errno == ENOENT || errno == ESRCH ? 0 : errno;
    }
    size_t room = 0;
    bool ok = true;
    errno = 0;
    while (ok && getline(&line, &room, maps) > 0)
        ok = visit_line(visitor, line);
    int failure = !ok || errno == ENOMEM ? errno : 0;
    char first;
    scan->has_ended |= pread(fileno(maps), &first, 1, 0) != 1;
    free(line);
    fclose(maps);
    return failure;
}

static int scan_new_processes(struct scan *scan) {
    struct os_directory *processes = os_directory_open("/proc");
    if (!processes)
        return errno;
    int failure = 0;
    for (const char *name; !failure && (name = os_directory_next(processes));) {
        unsigned long pid = strtoul(name, NULL, 10);
        unsigned char *byte = &scan->seen[pid % PID_LIMIT / CHAR_BIT], bit = 1 << pid % CHAR_BIT;
        if (pid && !(*byte & bit)) {
            *byte |= bit;
            failure = scan_process(scan, pid);
        }
    }
    os_directory_close(processes);
    return failure;
}

bool os_scan_mappings(const struct os_mapping_visitor *visitor) {
    if (access("/proc/self/maps", R_OK) != 0) {
        errno = ENOTSUP;
        return false;
    }
    struct scan scan = {visitor, calloc(PID_LIMIT / CHAR_BIT, 1), .has_ended = true};
    int failure = scan.seen ? 0 : ENOMEM;
    // A process that ends may leave a child, which that pass has not listed.
    for (int pass = 0; !failure && scan.has_ended; pass++) {
        scan.has_ended = false;
        failure = pass < MAX_PASSES ? scan_new_processes(&scan) : EAGAIN;
    }
    free(scan.seen);
    errno = failure;
    return !failure;
}
