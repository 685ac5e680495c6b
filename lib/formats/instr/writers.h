// The two forms in which a profile is written. Neither commits the output.
#pragma once

#include "formats/instr/profile.h"
#include "formats/instr/symbols.h"
#include "io/output.h"

// `version` is 4 to 14. What it cannot hold is left out.
bool indexed_write(const struct instr_profile *profile, uint32_t version, struct pool *pool,
                   struct output *output, struct error *error);

// Fails, before it writes anything, if some name would not read back.
bool instr_text_write(const struct instr_profile *profile, format_detector *detect,
                      struct pool *pool, struct output *output, struct error *error);

// Appends one record as text. `symbols` names its call targets and vtables.
void instr_text_put_record(struct buffer *out, const struct record *record,
                           const struct symbols *symbols);
// Fails if a function of this name would not read back from text.
bool instr_text_check_name(struct str name, struct error *error);
