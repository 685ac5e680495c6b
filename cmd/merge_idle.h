// Which options of `merge` have no effect, given the others and the inputs.
#pragma once

#include "command.h"
#include "merge/merger.h"

// For a finished merge. `for_instr` is the table of options for instrumentation profiles.
void merge_warn_of_idle_options(const struct invocation *invocation, const struct option *for_instr,
                                const struct merger *merger, const struct merge_options *options);
