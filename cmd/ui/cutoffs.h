// The detailed summary of any family: in the words of llvm-profdata, and in a document.
#pragma once

#include "profile/histogram.h"
#include "ui/document.h"

void put_cutoff_rows(const struct cutoff_row *rows, size_t row_count, uint64_t counters,
                     struct buffer *out);
void describe_cutoffs(struct document *document, const struct cutoff_row *rows, size_t count);
