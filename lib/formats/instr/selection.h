// What is decided about the sums of the inputs before the old content of an output joins them.
#pragma once

#include "base/pool.h"
#include "formats/instr/context.h"
#include "profile/diagnostics.h"
#include "profile/name_filter.h"

// Takes the functions that the patterns leave out from the sums, as if no input had fed them.
bool selection_filter(struct instr_context *context, const struct name_patterns *patterns,
                      struct pool *pool, struct diagnostics *diagnostics, struct error *error);

// Text writes a target or vtable without a name as an unknown one, and so `old` has those of
// earlier rounds. This makes the new ones unknown too, or each round would add further entries.
// False if there is no memory.
bool selection_forget_nameless(struct instr_context *context, const struct instr_context *old);
