#include "formats/instr/wild_counters.h"

#include "formats/instr/error_texts.h"

#include <inttypes.h>

enum { FEW_FUNCTIONS = 8, FEW_PERCENT = 1, QUOTED_NAME_LIMIT = 150 };

// Goes through the stage's functions, and moves the numbers of the sound ones to the front.
struct sieve {
    struct payload *payload;
    struct buffer *names; // of the first few wild functions
    run_vec runs;
    uint32_t read[SPACES], kept[SPACES];
    size_t values_read, values_kept, functions, wild;
};

static void keep_numbers(struct sieve *sieve, const struct shape *shape) {
    struct payload *payload = sieve->payload;
    memmove(payload->counts.items + sieve->kept[SPACE_COUNTS],
            payload->counts.items + sieve->read[SPACE_COUNTS], shape->counters * sizeof(uint64_t));
    if (shape->bitmap_size)
        memmove(payload->bitmaps.items + sieve->kept[SPACE_BITMAPS],
                payload->bitmaps.items + sieve->read[SPACE_BITMAPS], shape->bitmap_size);
}

static bool sift(struct sieve *sieve, const struct slot *slot, uint32_t id) {
    const struct function *function = &slot->function;
    struct record record = payload_record(sieve->payload, function, sieve->read);
    bool is_wild = record_largest_count(&record) > MAX_RAW_COUNT;
    sieve->functions++;
    if (is_wild && sieve->wild++ < FEW_FUNCTIONS)
        buffer_printf(sieve->names, "%s%.*s", sieve->wild > 1 ? ", " : "", QUOTED_NAME_LIMIT,
                      function->name);
    if (!is_wild)
        keep_numbers(sieve, &function->shape);
    value_vec *values = &sieve->payload->values;
    uint32_t end = sieve->read[SPACE_SITES] + shape_sites(&function->shape);
    while (sieve->values_read < values->count && values->items[sieve->values_read].site < end) {
        struct value value = values->items[sieve->values_read++];
        value.site -= sieve->read[SPACE_SITES] - sieve->kept[SPACE_SITES];
        if (!is_wild)
            values->items[sieve->values_kept++] = value;
    }
    for (enum space space = 0; space < SPACES; space++) {
        sieve->read[space] += shape_extent(&function->shape, space);
        sieve->kept[space] += is_wild ? 0 : shape_extent(&function->shape, space);
    }
    return is_wild || runs_add_slot(&sieve->runs, slot, id);
}

bool wild_counters_drop(struct instr_stage *stage, struct error *error) {
    struct catalog *catalog = stage->setup->catalog;
    struct instr_reader *reader = &stage->reader;
    struct buffer *flaw = &stage->flaw;
    struct buffer names = {0};
    struct sieve sieve = {&stage->payload, .names = &names};
    bool ok = true;
    const struct slot *slots = catalog_hold_slots(catalog);
    VEC_FOR (run, &stage->runs)
        for (uint32_t id = run->first_slot; ok && id < run->first_slot + run->slots; id++)
            ok = sift(&sieve, &slots[id], id);
    catalog_release_slots(catalog);
    vec_free(&stage->runs);
    stage->runs = sieve.runs;
    stage->payload.counts.count = sieve.kept[SPACE_COUNTS];
    stage->payload.bitmaps.count = sieve.kept[SPACE_BITMAPS];
    stage->payload.values.count = sieve.values_kept;
    buffer_clear(flaw);
    buffer_printf(flaw, WILD_COUNTER "%" PRIu64 " (at offset %" PRIu64 "), in ", reader->wild.count,
                  reader->wild.offset);
    if (sieve.wild > 1)
        buffer_printf(flaw, "%zu functions", sieve.wild);
    else
        buffer_put_text(flaw, "one function");
    buffer_printf(flaw, " of %zu: %.*s%s", sieve.functions, (int)names.size,
                  buffer_str(&names).data, sieve.wild > FEW_FUNCTIONS ? ", ..." : "");
    ok &= !names.failed;
    buffer_free(&names);
    if (!ok || flaw->failed)
        return fail_memory(error);
    bool are_many =
        sieve.wild > FEW_FUNCTIONS && 100 * (uint64_t)sieve.wild > FEW_PERCENT * sieve.functions;
    if (are_many || sieve.wild == sieve.functions)
        return fail(error, ERROR_DAMAGED, "%s", flaw->data);
    reader->facts.flaw = buffer_str(flaw);
    return true;
}
