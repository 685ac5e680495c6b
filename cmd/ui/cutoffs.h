// The detailed summary of either family, in a document.
#pragma once

#include "profile/histogram.h"
#include "ui/document.h"

static inline void describe_cutoffs(struct document *document, const struct cutoff_row *rows,
                                    size_t count) {
    document_list(document, "cutoffs");
    for (size_t i = 0; i < count; i++) {
        document_map(document, NULL);
        document_number(document, "cutoff", rows[i].cutoff);
        document_number(document, "min_count", rows[i].min_count);
        document_number(document, "counters", rows[i].counters);
        document_end(document);
    }
    document_end(document);
}
