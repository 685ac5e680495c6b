// One screen: the hottest functions as bars, and how few functions hold most of the counts.
#pragma once

#include "base/exact_sum.h"
#include "base/strset.h"
#include "io/output.h"

// All records of one name, in the pass that is shown.
struct chart_row {
    struct str name;
    uint64_t total, listed_total; // saturating
    bool is_listed;
};

// All zeros to start with.
struct chart {
    // Where the records of a name always come together, no set is needed to find its row.
    bool is_grouped;
    struct arena grouped_names;
    struct strset names;
    VEC(struct chart_row) rows; // one for each name
    struct exact_sum total;
};

// False if there is no memory.
bool chart_add(struct chart *chart, struct str name, uint64_t total, bool is_listed);
// `bars` may be 0, for as many as fit.
bool chart_draw(const struct chart *chart, uint64_t bars, struct output *output,
                struct error *error);
void chart_free(struct chart *chart);
