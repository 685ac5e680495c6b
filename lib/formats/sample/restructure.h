// Rearrangements of a profile. Each stages what should replace the settled functions it is given.
#pragma once

#include "formats/sample/options.h"
#include "formats/sample/sums.h"

// These fail only for lack of memory.

// Contexts become the functions that they end in.
bool restructure_drop_contexts(const struct sample_function *functions, size_t count,
                               struct name_pool *names, struct sample_stage *stage);
// Inlined calls become ordinary calls of top-level functions. Their heads are left at 0.
bool restructure_flatten(const struct sample_sums *sums, struct sample_stage *stage);
// Contexts with fewer samples than `threshold` lose their outer frames, or are left out, or both.
// Cold functions without a context are left out.
bool restructure_shed_cold(const struct sample_sums *sums, const struct cold_options *options,
                           uint64_t threshold, struct name_pool *names, struct sample_stage *stage);

// Each context is inlined into that of its caller, or becomes a top-level function if there is no
// such context. With `copies_to_base` it does both.
bool restructure_nest(const struct sample_sums *sums, bool copies_to_base, struct name_pool *names,
                      struct sample_stage *stage, struct error *error);
