// Instrumentation profiles in the program: their row of the table, and the parts that it is made
// of.
#pragma once

#include "family/commands.h"

extern const struct family_commands instr_commands;

extern const struct option CORRELATION_OPTIONS[], INSTR_MERGE_OPTIONS[], INSTR_SHOW_OPTIONS[],
    INSTR_OVERLAP_OPTIONS[];

bool instr_configure(void *argument, const void **options, struct error *error);
void instr_warn_after_merge(const struct invocation *invocation,
                            const struct merge_request *request, const void *result);

bool instr_show(const struct showing *showing, struct error *error);
bool instr_chart(const struct showing *showing, struct chart *chart, struct error *error);
bool instr_show_debug_info(const struct showing *showing, struct error *error);
void instr_warn_after_show(const struct showing *showing, bool saw_other_families);

bool instr_overlap(struct comparison *comparison, struct error *error);
void instr_warn_after_overlap(const struct invocation *invocation);
