#include "formats/instr/selection.h"

#include "formats/instr/profile.h"
#include "formats/instr/symbols.h"

struct sifter {
    const struct catalog *catalog;
    struct instr_sums *sums;
    const struct name_patterns *patterns;
    bool *is_dropped; // by site
    atomic_size_t names, dropped_names;
};

static bool is_fed(const struct instr_sums *sums, uint32_t id) {
    return id < sums->first_inputs.count && sums->first_inputs.items[id] != NO_INPUT;
}

static void drop_slot(struct sifter *sifter, uint32_t id) {
    const struct slot *slot = &sifter->catalog->slots.items[id];
    const struct shape *shape = &slot->function.shape;
    struct record record = payload_record(&sifter->sums->totals, &slot->function, slot->starts);
    sifter->sums->first_inputs.items[id] = NO_INPUT;
    memset((uint64_t *)record.counts, 0, shape->counters * sizeof *record.counts);
    if (record.bitmap)
        memset((uint8_t *)record.bitmap, 0, shape->bitmap_size);
    memset(sifter->is_dropped + record.first_site, true, shape_sites(shape));
}

static bool filter_names(void *argument, size_t task, struct error *error) {
    struct sifter *sifter = argument;
    const struct catalog *catalog = sifter->catalog;
    const uint32_t *next = catalog->next_of_name.items;
    struct name_filter filter;
    if (!name_filter_init(&filter, sifter->patterns, error))
        return false;
    size_t names = 0, dropped_names = 0;
    for (size_t i = task * NAMES_PER_TASK; i < name_task_end(task, catalog->names.count); i++) {
        uint32_t id = catalog->names.items[i];
        while (id != NO_SLOT && !is_fed(sifter->sums, id))
            id = next[id];
        names += id != NO_SLOT;
        if (id == NO_SLOT ||
            name_filter_keeps(&filter, function_name(&catalog->slots.items[id].function)))
            continue;
        dropped_names++;
        for (; id != NO_SLOT; id = next[id])
            if (is_fed(sifter->sums, id))
                drop_slot(sifter, id);
    }
    sifter->names += names;
    sifter->dropped_names += dropped_names;
    name_filter_deinit(&filter);
    return !filter.failed || fail_memory(error);
}

bool selection_filter(struct instr_context *context, const struct name_patterns *patterns,
                      struct pool *pool, struct diagnostics *diagnostics, struct error *error) {
    if (!name_patterns_given(patterns))
        return true;
    const struct catalog *catalog = context->stage.setup->catalog;
    struct sifter sifter = {catalog, &context->sums, patterns,
                            .is_dropped = array_allocate_zeroed(catalog->sizes[SPACE_SITES], 1)};
    bool ok = (sifter.is_dropped || fail_memory(error)) &&
              pool_run(pool, name_tasks(catalog->names.count), filter_names, &sifter, error) &&
              (instr_sums_drop_values(sifter.sums, sifter.is_dropped) || fail_memory(error));
    diagnostics_add_filtered(diagnostics, sifter.dropped_names, sifter.names);
    free(sifter.is_dropped);
    return ok;
}

bool selection_forget_nameless(struct instr_context *context, const struct instr_context *old) {
    const struct catalog *catalog = context->stage.setup->catalog;
    struct symbols symbols = {0};
    bool *holds_sizes = array_allocate_zeroed(catalog->sizes[SPACE_SITES], 1);
    bool ok = holds_sizes && symbols_add_set(&symbols, &context->vtable_names) &&
              symbols_add_set(&symbols, &old->vtable_names);
    for (uint32_t id = 0; ok && id < catalog->slots.count; id++) {
        const struct slot *slot = &catalog->slots.items[id];
        const struct shape *shape = &slot->function.shape;
        memset(holds_sizes + slot->starts[SPACE_SITES] +
                   shape_sites_before(shape, VALUE_MEMOP_SIZE),
               true, shape->sites[VALUE_MEMOP_SIZE]);
        ok = !(is_fed(&context->sums, id) || is_fed(&old->sums, id)) ||
             symbols_add(&symbols, slot->function.name_hash, function_name(&slot->function));
    }
    VEC_FOR (value, &context->sums.totals.values)
        if (ok && !holds_sizes[value->site] && !symbols_find(&symbols, value_identity(value)).size)
            value_init(value, VALUE_CALL_TARGET, value->site, 0, value->count);
    free(holds_sizes);
    symbols_free(&symbols);
    return ok && instr_sums_rank_values_again(&context->sums);
}
