// One input of a merge: what was asked for, and what reading it showed.
#pragma once

#include "base/format.h"

struct input_facts {
    enum format format;
    uint32_t version; // 0 for text
    // The header flags that any, and that every, profile in the file has.
    uint64_t flags, common_flags;
    struct str binary_ids; // see instr/binary_ids.h
    bool has_records;
    bool has_bitmaps;
    bool lacks_values;   // it ends where its value data would start, as in continuous mode
    bool says_front_end; // a text profile with the :fe header
};

enum input_status { INPUT_UNREAD, INPUT_OK, INPUT_EMPTY, INPUT_BAD };

struct input {
    const char *path;  // or just a name for messages, if it is in memory
    struct str memory; // its bytes, if `data` is not NULL
    uint64_t weight;
    uint64_t size; // a guess, for sharing out the work

    // Set by the merger, which owns what they point to.
    enum input_status status;
    const char *reason; // why it is bad
    struct input_facts facts;
};

#define NO_INPUT UINT32_MAX
