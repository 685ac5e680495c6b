// An order of functions under which the runs that a profile traced touch few pages.
#pragma once

#include "formats/instr/symbols.h"
#include "profile/name_filter.h"

struct order_request {
    const struct traces *traces;
    size_t test_count; // the last so many traces take no part in the ordering, and judge it
    // Functions without a name here, and those that the filter rejects, are left out of all traces.
    const struct symbols *symbols;
    struct name_filter *filter;
};

// All zeros to start with. Free it whatever the result.
struct order {
    VEC(struct str) names; // borrowed from the symbols
    // Over the test traces: the sum, after each first call, of the pages touched so far.
    uint64_t fault_area;
};

bool order_compute(struct order *order, const struct order_request *request, struct pool *pool,
                   struct error *error);
void order_free(struct order *order);
