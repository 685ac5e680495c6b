#include "instr/show_values.h"

#include "base/escape.h"

#include <inttypes.h>

static const struct {
    const char *results, *statistics;
} TITLES[VALUE_KINDS] = {
    [VALUE_CALL_TARGET] = {"Indirect Target", "indirect call sites"},
    [VALUE_MEMOP_SIZE] = {"Memory Intrinsic Size", "memory intrinsic calls sizes"},
    [VALUE_VTABLE] = {"VTable", "vtable"},
};

static bool count_site(struct site_statistics *statistics, size_t size) {
    statistics->sites++;
    statistics->sites_with_values += size > 0;
    statistics->values += size;
    while (statistics->sites_by_size.count <= size)
        if (!vec_push(&statistics->sites_by_size, 0))
            return false;
    statistics->sites_by_size.items[size]++;
    return true;
}

void show_sites(const struct record *record, enum value_kind kind, const struct symbols *symbols,
                struct site_statistics *statistics, struct buffer *out) {
    buffer_put_text(out, "    ");
    buffer_put_text(out, TITLES[kind].results);
    buffer_put_text(out, " Results:\n");
    struct site_walk walk = site_walk_start(record, kind);
    for (unsigned index = 0; index < record->function->shape.sites[kind]; index++) {
        struct site site = site_walk_next(&walk);
        out->failed |= !count_site(statistics, site.count);
        uint64_t total = 0;
        for (size_t i = 0; i < site.count; i++)
            total += site.values[i].count;
        for (size_t i = 0; i < site.count; i++) {
            const struct value *value = &site.values[i];
            buffer_printf(out, "\t[ %2u, ", index);
            if (kind == VALUE_MEMOP_SIZE)
                buffer_printf(out, "%4" PRIu64, value->value);
            else
                buffer_put_escaped(out, symbols_find(symbols, value->value));
            buffer_printf(out, ", %10" PRIu64 " ] (%.2f%%)\n", value->count,
                          (double)value->count * 100 / (double)MAX(total, 1));
        }
    }
}

void show_site_statistics(const struct site_statistics *statistics, enum value_kind kind,
                          struct buffer *out) {
    buffer_printf(out,
                  "Statistics for %s profile:\n"
                  "  Total number of sites: %" PRIu64 "\n"
                  "  Total number of sites with values: %" PRIu64 "\n"
                  "  Total number of profiled values: %" PRIu64 "\n"
                  "  Value sites histogram:\n\tNumTargets, SiteCount\n",
                  TITLES[kind].statistics, statistics->sites, statistics->sites_with_values,
                  statistics->values);
    for (size_t size = 1; size < statistics->sites_by_size.count; size++)
        if (statistics->sites_by_size.items[size])
            buffer_printf(out, "\t%zu, %" PRIu64 "\n", size, statistics->sites_by_size.items[size]);
}
