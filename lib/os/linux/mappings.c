// Looks up in /proc which files the processes of this PID namespace have mapped.
#define _GNU_SOURCE
#include "os/linux/small_file.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

static double seconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// It is field 22 of proc_pid_stat(5), in ticks since the boot. Field 2 may hold anything.
static bool read_start_time(unsigned long pid, double *seconds) {
    char path[32], text[1024];
    snprintf(path, sizeof path, "/proc/%lu/stat", pid);
    read_small_file(path, text, sizeof text);
    char *field = strrchr(text, ')');
    for (int number = 2; field && number < 22; number++)
        field = next_field(field);
    *seconds = seconds_of(CLOCK_REALTIME) - seconds_of(CLOCK_BOOTTIME) +
               (field ? (double)strtoull(field, NULL, 10) / (double)sysconf(_SC_CLK_TCK) : 0);
    return field;
}

// The files of a process that guards its memory are root's, and only its folder shows its user.
// Root's own are left out, since nearly every container has one.
static bool visit_hidden(const struct os_mapping_visitor *visitor, unsigned long pid,
                         const char *maps) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%lu", pid);
    struct os_file_info folder, file;
    if (!os_path_info(path, &folder) || !os_path_info(maps, &file) || !folder.owner)
        return true;
    struct os_guarded_process process = {.user = folder.owner};
    return file.owner == folder.owner ? visitor->hidden_user(visitor->argument, folder.owner)
                                      : !read_start_time(pid, &process.started) ||
                                            visitor->guarded(visitor->argument, process);
}

// These three give 0 or an errno value.

// `is_whole` says whether the thread was still alive when all had been read.
static int scan_thread(const struct os_mapping_visitor *visitor, unsigned long pid,
                       const char *path, bool *is_whole) {
    FILE *maps = fopen(path, "re");
    *is_whole = !maps && (errno == EACCES || errno == EPERM);
    if (*is_whole)
        return visit_hidden(visitor, pid, path) ? 0 : errno;
    if (!maps)
        return errno == ENOENT || errno == ESRCH ? 0 : errno;
    char *line = NULL, first;
    size_t room = 0;
    bool ok = true;
    errno = 0;
    while (ok && getline(&line, &room, maps) > 0)
        ok = visit_line(visitor, line);
    int failure = !ok || errno == ENOMEM ? errno : 0;
    *is_whole = pread(fileno(maps), &first, 1, 0) == 1;
    free(line);
    fclose(maps);
    return failure;
}

// The first thread may have ended before the others, and then shows no mappings.
static int scan_process(struct scan *scan, unsigned long pid) {
    char path[64];
    bool is_whole;
    snprintf(path, sizeof path, "/proc/%lu/maps", pid);
    int failure = scan_thread(scan->visitor, pid, path, &is_whole);
    if (failure || is_whole)
        return failure;
    snprintf(path, sizeof path, "/proc/%lu/task", pid);
    struct os_directory *threads = os_directory_open(path);
    if (!threads && errno != ENOENT && errno != ESRCH)
        return errno;
    for (const char *name;
         threads && !failure && !is_whole && (name = os_directory_next(threads));) {
        snprintf(path, sizeof path, "/proc/%lu/task/%s/maps", pid, name);
        failure = scan_thread(scan->visitor, pid, path, &is_whole);
    }
    if (threads)
        os_directory_close(threads);
    scan->has_ended |= !is_whole;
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

bool os_birth_time(const char *path, double *seconds) {
    *seconds = 0;
#ifdef STATX_BTIME
    struct statx status;
    if (statx(AT_FDCWD, path, 0, STATX_BTIME, &status) != 0)
        return false;
    if (status.stx_mask & STATX_BTIME) {
        *seconds = (double)status.stx_btime.tv_sec + status.stx_btime.tv_nsec / 1e9;
        return true;
    }
#else
    (void)path;
#endif
    errno = ENOTSUP;
    return false;
}
