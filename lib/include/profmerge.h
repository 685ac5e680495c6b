// libprofmerge: reads and merges the profiles of Clang, rustc and other LLVM compilers.
//
//     cc program.c $(pkg-config --cflags --libs profmerge)
//
// The library never prints, exits, or reads the environment, and it has no global state. A failed
// allocation is an error like any other. As a path, "-" is standard input or output. An input may
// be compressed with gzip or zstd.
//
// Programs keep working with later releases of the same soname. Those may add functions, constants
// of any enum, and fields at the end of the structs that say so.
#ifndef PROFMERGE_H
#define PROFMERGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

// The release of the library in use, such as "1.2.3".
const char *profmerge_version(void);

// ---- Errors -------------------------------------------------------------------------------------

enum profmerge_status {
    PROFMERGE_OK = 0,
    PROFMERGE_DAMAGED = 1,     // an input breaks its format
    PROFMERGE_UNSUPPORTED = 2, // an input may be sound, but is newer, foreign or past a limit
    PROFMERGE_FILE = 3,        // the system refused to read or write a file
    PROFMERGE_RESOURCES = 4,   // out of memory or file descriptors
    PROFMERGE_INVALID = 5,     // a wrong argument, or inputs of kinds that do not add up
    PROFMERGE_OUT_OF_TURN = 6  // the merger is not in the state that the call needs
};

// A function that fails also fills in its last argument, unless that is NULL. Nothing in it needs
// freeing. Like every message of the library, this one is a single line of UTF-8 without control
// characters, whatever the inputs hold.
struct profmerge_error {
    enum profmerge_status status;
    char message[2048]; // the file, the cause, and the line or offset
};

// ---- Merging ------------------------------------------------------------------------------------
//
//              add, from any threads        write, from any threads
//                      |                             |
//     create ------> OPEN ------- finish -------> FINISHED
//                      ^---------- reset ------------'
//
// Any thread may make any call at any time, except destroy. A call in the wrong state changes
// nothing and gives PROFMERGE_OUT_OF_TURN; so do all but one of several racing finishes or resets.
// An input whose add succeeded is in the next result, and one whose add failed is not.
//
// The result is what `profmerge merge` writes for the same inputs and options. A merger does not
// survive fork(): make a new one in the child.

struct profmerge_merger;

enum profmerge_encoding {
    PROFMERGE_ENCODING_DEFAULT = 0, // indexed or, for sample profiles, extensible binary
    PROFMERGE_ENCODING_TEXT = 1,    // --text
    PROFMERGE_ENCODING_BINARY = 2   // --binary: indexed or, for sample profiles, plain binary
};

enum profmerge_option_flag {
    PROFMERGE_SPARSE = 1 << 0,            // --sparse: leave out functions that never ran
    PROFMERGE_KEEP_VTABLE_NAMES = 1 << 1, // --keep-vtable-symbols
    PROFMERGE_ALLOW_MIXED_KINDS = 1 << 2, // --allow-mixed-kinds
    PROFMERGE_ONLY_INSTRUMENTED = 1 << 3, // --instr: a sample profile is a bad input
    PROFMERGE_ONLY_SAMPLED = 1 << 4,      // --sample: the reverse
    // A raw counter above 2^56 costs only its function, and leaves a notice. Without this, the add
    // of its input fails.
    PROFMERGE_SKIP_WILD_FUNCTIONS = 1 << 5
};

// Zero is the default of every field but the first. Fields may be added at the end.
//
//     struct profmerge_options options = {.size = sizeof options, .flags = PROFMERGE_SPARSE};
struct profmerge_options {
    size_t size;       // sizeof(struct profmerge_options)
    uint32_t flags;    // of enum profmerge_option_flag
    uint32_t encoding; // enum profmerge_encoding
    // How many threads one call may use, the caller's included. 0: one for each processor that the
    // process may use. With 1, the library starts none. Its threads block all signals.
    uint32_t threads;
    uint32_t llvm_release;     // --for-llvm, 9 or more; 0: what the inputs' compiler can read
    uint32_t max_traces;       // temporal traces to keep; 0: 100
    uint32_t max_trace_length; // in functions; 0: 10000
    const char *include;       // --function: keep only names that match this extended regex
    const char *exclude;       // --no-function
    const char *remapping_file;
    // For profiles that hold only counters. Each is a list of paths that ends with NULL.
    const char *const *binary_files;     // --binary-file
    const char *const *debug_info_files; // --debug-info
};

// `options` may be NULL, and is not used after the call. On failure *merger is NULL.
enum profmerge_status profmerge_merger_create(const struct profmerge_options *options,
                                              struct profmerge_merger **merger,
                                              struct profmerge_error *error);

// In any state, once no other call on the merger is under way. NULL is allowed.
void profmerge_merger_destroy(struct profmerge_merger *merger);

// Each adds one profile of any format, `weight` (1 or more) times, on the calling thread. Nothing
// is borrowed past the call, and `data` may have any alignment but must not change during it.
// `name` is for messages, and may be NULL.
//
// A bad input adds nothing, and the merge can go on without it. An empty one succeeds, and leaves a
// notice. After PROFMERGE_RESOURCES the sums may be incomplete, and then the finish fails too.
enum profmerge_status profmerge_merger_add_file(struct profmerge_merger *merger, const char *path,
                                                uint64_t weight, struct profmerge_error *error);
enum profmerge_status profmerge_merger_add_memory(struct profmerge_merger *merger, const void *data,
                                                  size_t size, const char *name, uint64_t weight,
                                                  struct profmerge_error *error);

struct profmerge_input {
    const char *name; // the file to read or, if there is `data`, a name for messages or NULL
    const void *data;
    size_t size;
    uint64_t weight;

    // Set by the call.
    enum profmerge_status status;
    const char *message; // NULL for a good input; lasts until the merger is reset or destroyed
};

// Adds many inputs, on the merger's threads. Each stands or falls alone, as its `status` tells. The
// result is PROFMERGE_OK if all were added, and otherwise that of the first that was not.
enum profmerge_status profmerge_merger_add_many(struct profmerge_merger *merger,
                                                struct profmerge_input *inputs, size_t count,
                                                struct profmerge_error *error);

// Refuses further adds, waits for those under way, and makes the result. If that fails, as it does
// for inputs of kinds that do not add up, the merger can only be reset or destroyed.
enum profmerge_status profmerge_merger_finish(struct profmerge_merger *merger,
                                              struct profmerge_error *error);

// A regular file is replaced in one step: after any failure the old one is whole. Since that may
// have been an input, the new one is then on disk before it takes its place. One that can be
// written but not replaced is overwritten, unless it may have been an input. Pipes and devices are
// written directly. A finished merger can be written any number of times.
enum profmerge_status profmerge_merger_write_file(struct profmerge_merger *merger, const char *path,
                                                  struct profmerge_error *error);

// Release *data with profmerge_free. On failure it is NULL, and *size is 0.
enum profmerge_status profmerge_merger_write_memory(struct profmerge_merger *merger, void **data,
                                                    size_t *size, struct profmerge_error *error);
void profmerge_free(void *data);

enum profmerge_notice_kind {
    PROFMERGE_NOTICE_NOTE = 0,        // about the merge as a whole
    PROFMERGE_NOTICE_WARNING = 1,     // the same, when something is lost or may be misread
    PROFMERGE_NOTICE_EMPTY_INPUT = 2, // usually a crashed run
    PROFMERGE_NOTICE_CONFLICT = 3,    // a function comes in shapes that do not add up
    PROFMERGE_NOTICE_OVERFLOW = 4     // a function's count has stopped at the limit
};

// What the command would print beside a result. Fields may be added at the end.
struct profmerge_notice {
    enum profmerge_notice_kind kind;
    const char *message; // names the input and the function, where there is one
};

// The notices of a finished merger, from index 0. NULL past the last, and in any other state. Each
// lasts until the merger is reset or destroyed.
const struct profmerge_notice *profmerge_merger_notice(struct profmerge_merger *merger,
                                                       size_t index);

// Waits for writes under way, drops the result, and opens the merger again with the same options.
// It must follow a finish, successful or not, so that it cannot discard an add by accident. If it
// fails for lack of memory, it can be tried again.
enum profmerge_status profmerge_merger_reset(struct profmerge_merger *merger,
                                             struct profmerge_error *error);

// ---- Reading ------------------------------------------------------------------------------------
//
// A reader gives the records of one instrumentation profile as the file has them, wild counters
// too. It is for one thread at a time; any number can be open at once.

struct profmerge_reader;

enum profmerge_format {
    PROFMERGE_FORMAT_EMPTY = 0,
    PROFMERGE_FORMAT_RAW = 1,
    PROFMERGE_FORMAT_INDEXED = 2,
    PROFMERGE_FORMAT_TEXT = 3
};

enum profmerge_profile_flag {
    PROFMERGE_PROFILE_IR = 1 << 0, // without it, the counters are the front end's
    PROFMERGE_PROFILE_CONTEXT_SENSITIVE = 1 << 1,
    PROFMERGE_PROFILE_ENTRY_FIRST = 1 << 2,
    PROFMERGE_PROFILE_LOOP_ENTRIES = 1 << 3,
    PROFMERGE_PROFILE_BYTE_COVERAGE = 1 << 4,
    PROFMERGE_PROFILE_ENTRY_ONLY = 1 << 5,
    PROFMERGE_PROFILE_TEMPORAL = 1 << 6
};

// Fields may be added at the end.
struct profmerge_profile {
    enum profmerge_format format;
    uint32_t version; // of the raw or indexed format; else 0
    uint32_t flags;   // of enum profmerge_profile_flag
};

enum profmerge_value_kind {
    PROFMERGE_VALUE_CALL_TARGET = 0, // the callee's name_hash; 0 if it is unknown
    PROFMERGE_VALUE_MEMOP_SIZE = 1,  // a size in bytes
    PROFMERGE_VALUE_VTABLE = 2       // the same hash of the vtable's name; 0 if it is unknown
};

struct profmerge_value {
    uint64_t value, count;
};

// A place in a function where values were noted.
struct profmerge_site {
    enum profmerge_value_kind kind;
    const struct profmerge_value *values;
    size_t value_count;
};

// One function, which its name and hash identify together. Fields may be added at the end.
struct profmerge_record {
    const char *name; // any bytes, with a NUL after them
    size_t name_size;
    uint64_t name_hash; // the first 8 bytes of the name's MD5 digest, read as little-endian
    uint64_t hash;      // of the function's structure
    // A first counter of UINT64_MAX says only that the function is hot; one less, that it is warm.
    const uint64_t *counters;
    size_t counter_count;
    const uint8_t *bitmap; // MC/DC test vectors
    size_t bitmap_size;
    const struct profmerge_site *sites; // by ascending kind, then as the compiler numbers them
    size_t site_count;
};

// On failure *reader is NULL. `data` is borrowed, and must not change until the reader is closed.
enum profmerge_status profmerge_reader_open_file(const char *path, struct profmerge_reader **reader,
                                                 struct profmerge_error *error);
enum profmerge_status profmerge_reader_open_memory(const void *data, size_t size,
                                                   struct profmerge_reader **reader,
                                                   struct profmerge_error *error);

// NULL is allowed.
void profmerge_reader_close(struct profmerge_reader *reader);

// Lasts until the reader is closed.
const struct profmerge_profile *profmerge_reader_profile(const struct profmerge_reader *reader);

// Sets *record to the next one, which lasts until the next call, or to NULL at the end and on
// failure. Only the end shows that the whole input is sound. Later calls repeat an end or failure.
enum profmerge_status profmerge_reader_next(struct profmerge_reader *reader,
                                            const struct profmerge_record **record,
                                            struct profmerge_error *error);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
