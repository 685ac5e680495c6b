// Sample profiles in the program: their row of the table, and the parts that it is made of.
#pragma once

#include "family/commands.h"

extern const struct family_commands sample_commands;

extern const struct option SAMPLE_MERGE_OPTIONS[], SAMPLE_SHOW_OPTIONS[], SAMPLE_OVERLAP_OPTIONS[];

bool sample_configure(void *argument, const void **options, struct error *error);
void sample_warn_after_merge(const struct invocation *invocation,
                             const struct merge_request *request, const void *result);

bool sample_show(const struct showing *showing, struct error *error);
bool sample_chart(const struct showing *showing, struct chart *chart, struct error *error);
bool sample_has_own_document(const struct showing *showing);
void sample_warn_after_show(const struct showing *showing, bool saw_other_families);

bool sample_overlap(struct comparison *comparison, struct error *error);
void sample_warn_after_overlap(const struct invocation *invocation);
