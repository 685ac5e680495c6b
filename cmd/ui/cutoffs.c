#include "ui/cutoffs.h"

#include <inttypes.h>

void put_cutoff_rows(const struct cutoff_row *rows, size_t row_count, uint64_t counters,
                     struct buffer *out) {
    buffer_put_text(out, "Detailed summary:\n");
    for (const struct cutoff_row *row = rows; row < rows + row_count; row++) {
        // In single precision, for the same digits as llvm-profdata.
        float share = counters ? 100.0F * (float)row->counters / (float)counters : 0;
        float percent = (float)row->cutoff / CUTOFF_SCALE * 100;
        buffer_printf(out,
                      "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64
                      " account for %0.6g%% of the total counts.\n",
                      row->counters, share, row->min_count, percent);
    }
}

void describe_cutoffs(struct document *document, const struct cutoff_row *rows, size_t count) {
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
