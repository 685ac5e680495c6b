// All that differs between operating systems and C libraries. Nothing else in the project calls the
// system, and nothing here knows the rest of the project.
//
//     posix/           what every Unix does alike
//     linux/, glibc/   what only they can do
//     plain/           for each file of those two, a twin that makes do with POSIX
//
// A function that fails returns false, NULL or -1 and sets errno. ENOTSUP says that the host or the
// file system has no such thing. Paths are UTF-8 or plain bytes, and files are never translated as
// text.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

// The C library

#define OS_PRINTF_FORMAT(position, first) __attribute__((format(printf, position, first)))

// The words for an errno value. They last until the thread's next call.
const char *os_error_text(int number);

// Both give NULL if there is none.
const char *os_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size);
const char *os_find_last_byte(const char *bytes, size_t size, char wanted);

// A POSIX extended regular expression. Threads that share one take turns.
struct os_regex;
// A pattern that is invalid gives EINVAL and a reason.
struct os_regex *os_regex_compile(const char *pattern, char *reason, size_t reason_size);
// Fails only for want of memory.
bool os_regex_match(const struct os_regex *regex, const char *text, bool *matches);
void os_regex_free(struct os_regex *regex);

// Paths

enum { OS_PATH_SIZE = 4096 };

// Every host takes this one, and some take others too.
#define OS_SEPARATOR "/"
bool os_is_separator(char c);
bool os_path_is_absolute(const char *path);
// The last part of a path; empty if it ends with a separator.
const char *os_path_name(const char *path);
// A path of the directory that holds `path`.
bool os_path_parent(const char *path, char parent[OS_PATH_SIZE]);
// Whether a link stands for an open descriptor, as the one behind /dev/stdout does.
bool os_link_is_descriptor(const char *link);

bool os_read_link(const char *link, char target[OS_PATH_SIZE]);
// Absolute and without links.
bool os_real_path(const char *path, char real[OS_PATH_SIZE]);
// NULL if the user has none.
const char *os_home_directory(void);

// Files by their paths

// All names of a file have the same. It has no padding, so its bytes can serve as a key.
struct os_file_id {
    uint64_t volume, number;
};

static inline bool os_same_file(struct os_file_id a, struct os_file_id b) {
    return a.volume == b.volume && a.number == b.number;
}

enum os_file_kind { OS_OTHER_FILE, OS_REGULAR_FILE, OS_DIRECTORY, OS_LINK, OS_PIPE };

struct os_file_info {
    struct os_file_id id;
    enum os_file_kind kind;
    uint64_t size;
    bool has_other_names; // hard links
    struct timespec modified;
    uint32_t owner, group, permissions; // only lib/os knows their meaning
};

// The second tells of a link itself, where the first follows it.
bool os_path_info(const char *path, struct os_file_info *info);
bool os_link_info(const char *path, struct os_file_info *info);
bool os_exists(const char *path);
bool os_may_write(const char *path);

bool os_remove(const char *path);
// Both take one step, which no kill can split. The second gives EEXIST rather than replace a file.
bool os_rename(const char *from, const char *to);
bool os_rename_unless_taken(const char *from, const char *to);

// Directories

struct os_directory;
struct os_directory *os_directory_open(const char *path);
// The next name other than . and .., until the next call. At the end: NULL, with errno 0.
const char *os_directory_next(struct os_directory *directory);
void os_directory_close(struct os_directory *directory);

// Has the renames and removals in a directory on disk.
bool os_sync_directory(const char *path);

// The first character that has a meaning in a glob, or NULL.
const char *os_glob_find_special(const char *pattern);
// Visits, in sorted order, the paths that start with `base` as it is and go on to match `pattern`.
// Gives ENOENT if there is none, and EACCES if a directory could not be read. A visitor that fails
// sets errno.
typedef bool os_path_visitor(void *argument, const char *path);
bool os_glob(const char *base, size_t base_size, const char *pattern, os_path_visitor *visit,
             void *argument);

// Open files. No program that this one starts inherits them.

enum { OS_STANDARD_INPUT, OS_STANDARD_OUTPUT, OS_STANDARD_ERROR };

enum os_open_mode {
    OS_READ,
    OS_READ_NOW, // gives EWOULDBLOCK rather than wait for another process
    OS_OVERWRITE,
    OS_TRUNCATE,
    OS_CREATE_NEW, // gives EEXIST rather than open a file that is there
};

int os_open(const char *path, enum os_open_mode mode);
int os_duplicate(int fd);
bool os_close(int fd);
bool os_file_info(int fd, struct os_file_info *info);

// These give how many bytes they moved, which may be fewer than `size`, and is 0 at a file's end.
// A signal does not make them fail.
ptrdiff_t os_read(int fd, void *to, size_t size);
ptrdiff_t os_read_at(int fd, void *to, size_t size, uint64_t offset);
ptrdiff_t os_write(int fd, const void *from, size_t size);

bool os_resize(int fd, uint64_t size);
// Takes the room on disk for a file of `size` bytes to grow by `extra`, where that can be done.
bool os_reserve(int fd, uint64_t size, uint64_t extra);
bool os_sync(int fd);

// Hints: that a file will be read from start to end, and that its start should be fetched now.
void os_expect_reading_in_order(int fd);
void os_prefetch(int fd, uint64_t size);

// A new file for writing, of which a kill leaves nothing until it is given a name. That must be in
// the same directory, and gives EEXIST if it is taken.
int os_create_nameless(const char *directory);
bool os_give_name(int fd, const char *path);

// Both do as much as this user and the file system allow.
bool os_copy_permissions(int fd, const struct os_file_info *from);
void os_let_all_read(int fd);

// A few bytes under a name, which stay with a file but are no part of its content.
ptrdiff_t os_get_attribute(const char *path, const char *name, void *to, size_t size);
bool os_set_attribute(int fd, const char *name, const void *from, size_t size);

// Locks between processes

// Opens a file to be locked by any user, and creates it if need be. No other thread may be creating
// files.
int os_open_lock(const char *path);
// Unless it `waits`, a lock that is held gives EWOULDBLOCK. It lasts until the process ends or
// closes the file, which on some hosts means any of its descriptors of that file.
bool os_lock(int fd, bool waits);

// Whether others use a file

enum os_file_use {
    OS_IDLE,               // nobody else has it open or mapped
    OS_IDLE_UNLESS_MAPPED, // nobody else has it open; os_scan_mappings tells the rest
    OS_IN_USE,
    // It cannot be known, because:
    OS_UNKNOWN_REMOTE,      // other hosts can reach it
    OS_UNKNOWN_NOT_OWNER,   // only its owner may ask
    OS_UNKNOWN_FILE_SYSTEM, // its file system does not tell
    OS_UNKNOWN_HOST,        // this host never tells
    OS_UNKNOWN_ERROR,       // see errno
};

// What one thread has learnt of the last volume. All zeros to start with.
struct os_use_probe {
    uint64_t volume;
    bool has_volume, is_remote, hides_mappings, has_shown_an_idle_file;
};

// `fd` is the caller's only descriptor of the file at `path`. Close it soon: until then, others who
// open the file may have to wait.
enum os_file_use os_file_use(struct os_use_probe *probe, int fd, const char *path,
                             const struct os_file_info *info);

struct os_guarded_process {
    uint32_t user;
    double started; // in seconds since 1970
};

// A visitor that fails sets errno.
struct os_mapping_visitor {
    // A file that is mapped for sharing. Either of its id and its name may be what matches.
    bool (*file)(void *argument, struct os_file_id id, const char *name);
    // The user of a process that could not be looked into.
    bool (*hidden_user)(void *argument, uint32_t user);
    // A process that hides its memory even from its own user, as ssh-agent does.
    bool (*guarded)(void *argument, struct os_guarded_process process);
    void *argument;
};

// Visits what all processes have mapped, at least once. Gives EAGAIN if they come and go too fast.
bool os_scan_mappings(const struct os_mapping_visitor *visitor);
bool os_user_may_write(uint32_t user, const struct os_file_info *file);
// When a file was created, in seconds since 1970.
bool os_birth_time(const char *path, double *seconds);

// Threads

// How many this process may use: by its affinity alone, which takes one system call; and also by
// its quotas, which is how a container is given its share.
unsigned os_processors_allowed(void);
unsigned os_processors_available(void);

// Starts threads that take no signals, and gives how many it could.
size_t os_start_threads(pthread_t *threads, size_t count, size_t stack_size, void *(*run)(void *),
                        void *argument);
void os_yield(void);
// Where it can be had, a lock at which a steady stream of readers keeps no writer waiting.
void os_rwlock_init(pthread_rwlock_t *lock);
// A count that grows whenever the calling thread reads from a disk.
bool os_thread_disk_reads(uint64_t *count);

// The process

// Sets the allocator up for a short run through tens of megabytes. No thread may have started.
void os_tune_heap(void);
void os_prefer_huge_pages(void *memory, size_t size);
bool os_peak_memory(uint64_t *bytes);
// UINT64_MAX if there is none.
uint64_t os_open_file_limit(void);
// At most 256 bytes.
bool os_random(void *to, size_t size);

// After these, such a write fails where it would have ended the process.
void os_survive_file_size_limit(void);
void os_survive_broken_pipes(void);

// Terminals

bool os_is_terminal(int fd);
bool os_terminal_size(int fd, unsigned *columns, unsigned *rows);
bool os_terminal_shows_utf8(void);
// Whether the terminal belongs to another job for now.
bool os_is_in_background(int fd);
