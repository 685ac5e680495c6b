#include "formats/instr/stage.h"

#include "formats/instr/error_texts.h"
#include "profile/name_hash.h"

// Layouts may take this many times the memory of the functions that they describe.
enum { LAYOUT_BUDGET_FACTOR = 2 };

static bool wrong_name_hash(const struct instr_stage *stage, const struct function *function,
                            struct error *error) {
    const struct source *source = stage->reader.source;
    return fail_at_offset(error,
                          source->window_offset + (size_t)(function->name - source->window.data),
                          MALFORMED "a function's name does not match its hash");
}

static bool rename_functions(struct instr_stage *stage, struct batch *batch, struct error *error) {
    stage->renamed.count = 0;
    if (!vec_append(&stage->renamed, batch->functions, batch->count))
        return fail_memory(error);
    VEC_FOR (function, &stage->renamed) {
        const struct renamed *renamed =
            remapping_find(stage->setup->remapping, function_name(function));
        if (!renamed)
            continue;
        if (batch->name_hashes == NAME_HASHES_CLAIMED &&
            name_hash(function_name(function)) != function->name_hash)
            return wrong_name_hash(stage, function, error);
        function->name = renamed->name.data;
        function->name_size = (uint32_t)renamed->name.size;
        function->name_hash = renamed->name_hash;
    }
    batch->functions = stage->renamed.items;
    return true;
}

// Call targets, vtables and traces hold names as hashes. No size of a memory operation equals one.
static void rename_references(struct instr_stage *stage) {
    const struct remapping *remapping = stage->setup->remapping;
    VEC_FOR (value, &stage->payload.values)
        value->value = remapping_of_hash(remapping, value->value);
    VEC_FOR (trace, &stage->reader.traces.list)
        for (size_t i = 0; i < trace->length; i++)
            trace->name_hashes[i] = remapping_of_hash(remapping, trace->name_hashes[i]);
}

static bool place(struct instr_stage *stage, struct batch batch, run_vec *runs,
                  struct error *error) {
    if (stage->setup->remapping && !rename_functions(stage, &batch, error))
        return false;
    if (catalog_place(stage->setup->catalog, &stage->placer, batch.functions, batch.count,
                      batch.name_hashes, runs, error))
        return true;
    return error->kind == ERROR_DAMAGED && wrong_name_hash(stage, stage->placer.impostor, error);
}

static bool bind_layout(void *argument, const struct batch *batch, run_vec *runs,
                        struct error *error) {
    struct instr_stage *stage = argument;
    bool ok = place(stage, *batch, runs, error);
    cache_raise_budget(stage->setup->cache,
                       LAYOUT_BUDGET_FACTOR * catalog_bytes(stage->setup->catalog));
    if (stage->reader.facts.format == &FORMAT_RAW) {
        stage->placer.exclusive_nanoseconds = 0; // the reader counts the whole of a layout
        // This scratch space is as large as the binary, and may never be needed again.
        placer_shrink(&stage->placer);
        vec_free(&stage->renamed);
    }
    return ok;
}

bool instr_stage_read(struct instr_stage *stage, struct profile_file *file, struct error *error) {
    const struct instr_stage_setup *setup = stage->setup;
    struct instr_reader_options options = {.pool = setup->pool,
                                           .correlator = setup->correlator,
                                           .is_for_sums = true,
                                           .cache = setup->cache,
                                           .bind = bind_layout,
                                           .bind_argument = stage};
    stage->runs.count = 0;
    stage->placer.expected = 0;
    stage->placer.exclusive_nanoseconds = 0;
    payload_clear(&stage->payload);
    if (!instr_reader_open(&stage->reader, file, &options, error))
        return false;
    stage->placer.stated = (size_t)MIN(stage->reader.stated_functions, INT32_MAX);
    struct batch batch;
    enum read_result result;
    while ((result = instr_reader_next_batch(&stage->reader, &batch, &stage->payload, error)) ==
           READ_MORE) {
        if (!batch.runs && !place(stage, batch, &stage->runs, error))
            return false;
        if (batch.runs && !vec_append(&stage->runs, batch.runs->items, batch.runs->count))
            return fail_memory(error);
    }
    stage->reader.stats.exclusive_nanoseconds += stage->placer.exclusive_nanoseconds;
    if (result != READ_END)
        return false;
    if (setup->remapping)
        rename_references(stage);
    return true;
}

void instr_stage_free(struct instr_stage *stage) {
    instr_reader_free(&stage->reader);
    vec_free(&stage->runs);
    payload_free(&stage->payload);
    placer_free(&stage->placer, stage->setup->catalog);
    vec_free(&stage->renamed);
    buffer_free(&stage->flaw);
}
