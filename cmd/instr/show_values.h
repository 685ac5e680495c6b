// The value sites of the functions that `show` prints, and their statistics.
#pragma once

#include "formats/instr/symbols.h"

// All zeros to start with. Free `sites_by_size` at the end.
struct site_statistics {
    uint64_t sites, sites_with_values, values;
    count_vec sites_by_size;
};

void show_sites(const struct record *record, enum value_kind kind, const struct symbols *symbols,
                struct site_statistics *statistics, struct buffer *out);
void show_site_statistics(const struct site_statistics *statistics, enum value_kind kind,
                          struct buffer *out);
