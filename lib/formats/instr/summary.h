// The totals that head an indexed profile, and that `show` prints.
#pragma once

#include "formats/instr/record.h"
#include "profile/histogram.h"

// All zeros is an empty summary. Free its histogram at the end.
struct instr_summary {
    uint64_t functions, counters;
    uint64_t max_first_count, max_other_count;
    uint64_t total; // modulo 2^64
    struct histogram histogram;
};

static inline void instr_summary_add(struct instr_summary *summary, const struct record *record) {
    const struct shape *shape = &record->function->shape;
    if (shape->is_pseudo)
        return;
    uint64_t first = record->counts[0], largest = 0, total = first;
    histogram_add(&summary->histogram, first);
    for (size_t i = 1; i < shape->counters; i++) {
        uint64_t count = record->counts[i];
        total += count;
        largest = MAX(largest, count);
        histogram_add(&summary->histogram, count);
    }
    summary->functions++;
    summary->counters += shape->counters;
    summary->max_first_count = MAX(summary->max_first_count, first);
    summary->max_other_count = MAX(summary->max_other_count, largest);
    summary->total += total;
}

static inline void instr_summary_absorb(struct instr_summary *into,
                                        const struct instr_summary *from) {
    into->functions += from->functions;
    into->counters += from->counters;
    into->max_first_count = MAX(into->max_first_count, from->max_first_count);
    into->max_other_count = MAX(into->max_other_count, from->max_other_count);
    into->total += from->total;
    histogram_absorb(&into->histogram, &from->histogram);
}

// Gives a row for each of the ascending cutoffs, for the caller to free; NULL if there is no
// memory.
static inline struct cutoff_row *instr_summary_cut(struct instr_summary *summary,
                                                   const uint32_t *cutoffs, size_t count) {
    struct cutoff_row *rows = array_allocate(count, sizeof *rows);
    if (rows && histogram_cut(&summary->histogram, summary->total, cutoffs, count, rows))
        return rows;
    free(rows);
    return NULL;
}
