// Reads an instrumentation profile of any format. A reader keeps its place in itself, so any number
// can be open at once, on any threads.
#pragma once

#include "base/pool.h"
#include "base/strset.h"
#include "formats/instr/cache.h"
#include "formats/instr/catalog.h"
#include "formats/instr/digests.h"
#include "formats/instr/traces.h"
#include "profile/input.h"
#include "profile/profile_file.h"
#include "profile/stats.h"

// Functions as they come in the file. They last until the reader's next call.
struct batch {
    const struct function *functions; // NULL if `runs` stands for them
    size_t count;
    enum name_hashes name_hashes;
    const run_vec *runs; // their slots, if the reader knows them already
};

// Places the functions of a layout or span, once for all the files that share it.
typedef bool layout_binder(void *argument, const struct batch *batch, run_vec *runs,
                           struct error *error);

// All zeros is a valid choice.
struct instr_reader_options {
    struct pool *pool;
    struct correlator *correlator; // has the functions of profiles that hold only counters
    bool skips_correlated;         // without a correlator, pass over their counters and do not fail
    struct strset *mentioned;      // gets the names that a text profile uses as values or in traces
    // For adding counts up: a raw profile's repeated records come once, and a wild counter is an
    // error, unless there is a binder, whose owner sees to it.
    bool is_for_sums;
    // For merging: where raw layouts are shared, and how they are placed.
    struct cache *cache;
    layout_binder *bind;
    void *bind_argument;
};

// The first in a raw file, if `count` is not 0.
struct wild_counter {
    uint64_t count, offset;
    size_t index; // in the payload
};

struct instr_reader {
    // The format, version and flags are known after opening, and the rest at the end.
    struct input_facts facts;
    struct instr_traits traits;
    uint64_t version_word;      // the version with all flag bits, as the file has it
    uint64_t stated_functions;  // if the header says, and the file is large enough for it
    struct buffer vtable_names; // each followed by NAME_SEPARATOR
    struct traces traces;
    struct stats stats;
    struct wild_counter wild;

    // For the formats.
    const struct instr_reader_format *format;
    void *state;
    struct profile_file *file;
    struct source *source; // the file's
    struct instr_reader_options options;
    struct buffer build_ids;
    VEC(struct function) functions;

    // The record cursor.
    struct payload payload;
    struct batch batch;
    size_t next_function, next_value;
    uint32_t next_starts[SPACES];
};

enum { NAME_SEPARATOR = 1 };

// All zeros is a closed reader. It can be opened again, on any source, and reuses its memory; free
// it once at the end, whatever happened. An empty source has no records. No error names the file.
bool instr_reader_open(struct instr_reader *reader, struct profile_file *file,
                       const struct instr_reader_options *options, struct error *error);
void instr_reader_free(struct instr_reader *reader);
// Fails as opening does for a file that it cannot read.
bool instr_refuse(struct profile_file *file, struct error *error);

// Gives one record, which lasts until the next call. A text profile's have no `name_hash`.
enum read_result instr_reader_next(struct instr_reader *reader, struct record *record,
                                   struct error *error);

// Or gives some functions, perhaps none, and appends their numbers to `payload`.
enum read_result instr_reader_next_batch(struct instr_reader *reader, struct batch *batch,
                                         struct payload *payload, struct error *error);
