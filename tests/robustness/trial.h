// Merges in-process, and checks what must hold for any input, sound or not. A broken rule aborts.
#pragma once

#include "formats/instr/family.h"
#include "merge/merger.h"

#define require(condition) ((condition) ? (void)0 : trial_abort(#condition, __FILE__, __LINE__))
_Noreturn void trial_abort(const char *condition, const char *file, int line);

// Says what is being tried, for the message of `require`.
extern char trial_subject[256];

enum { TRIAL_MAX_INPUTS = 4 };

struct verdict {
    enum input_status status;
    bool lacks_values;
    char reason[512];
};

struct outcome {
    struct verdict verdicts[TRIAL_MAX_INPUTS];
    bool is_written, has_traces;
    size_t names;
    struct buffer output; // the caller frees it
};

// One thread, instrumentation profiles, and an output that loses nothing.
struct merge_options trial_options(void);
// What those point to.
extern struct instr_options trial_instr_options;

static inline struct input trial_input(struct str bytes) {
    return (struct input){"input", {bytes.size ? bytes.data : "", bytes.size}, .weight = 1};
}

struct outcome trial_merge(const struct merge_options *options, const struct input *inputs,
                           size_t count);

// What is accepted can be written in both encodings and read back, and a weight equals copies.
struct verdict trial_round_trip(const struct merge_options *options, struct input input);

// The verdict on `suspect` is the same before and after `other`, and so is the output. If it is
// refused, the output is that of `other` alone.
void trial_in_company(const struct merge_options *options, struct input suspect,
                      struct verdict verdict, struct input other,
                      const struct outcome *other_alone);

// A path that holds `bytes` until the next call.
const char *trial_file(struct str bytes);
