// One input of a merge: what was asked for, and what reading it showed.
#pragma once

#include "base/error.h"
#include "profile/format.h"

struct input_facts {
    const struct format *format;
    uint32_t version;     // 0 if the format has none
    struct str build_ids; // see build_ids.h
    struct str flaw;      // if not empty, it names the damaged functions that were left out
    bool has_records;
    bool has_header;    // as text, which then says something even without records
    uint64_t traits[3]; // the rest, in a form that only its family knows
};

enum input_status {
    INPUT_UNREAD,
    INPUT_OK,
    INPUT_EMPTY,
    INPUT_BAD,
    INPUT_SKIPPED,  // it is no longer there
    INPUT_DEFERRED, // it is there, but this round must leave its runs where they are
};

struct input {
    const char *path;     // or just a name for messages, if it is in memory
    struct str memory;    // its bytes, if `data` is not NULL
    const char *location; // where the file is, if not at `path`
    uint64_t weight;
    uint64_t size; // a guess, for sharing out the work

    // For those who make the list.
    uint32_t entry;       // 1 + the index of the manifest's entry that names it, or 0
    uint32_t share;       // 1 + the index of the share that it belongs to, or 0
    uint32_t file;        // for a round: 1 + a number that all names of its file share, or 0
    bool is_old_output;   // what --update adds to
    bool was_matched;     // by a glob
    bool was_named;       // itself, and neither matched nor met in a walk
    bool is_link;         // known only for a round
    bool is_directory;    // one without inputs, which counts as an empty input
    bool is_regular_file; // if that is known: opening a pipe early would disturb its writer

    // Set by the merger, which owns what they point to. It passes over an input that has a status.
    enum input_status status;
    enum error_kind reason_kind; // if the merger found it bad
    enum remedy remedy;
    const char *reason; // why it is bad or was skipped
    struct input_facts facts;
};

static inline const char *input_location(const struct input *input) {
    return input->location ? input->location : input->path;
}

static inline bool input_is_flawed(const struct input *input) {
    return input->status == INPUT_OK && input->facts.flaw.size;
}

#define FLAW_OUTCOME "only the file's other functions count"

#define NO_INPUT UINT32_MAX
