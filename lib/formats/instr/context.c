#include "formats/instr/context.h"

#include "base/text.h"
#include "profile/build_ids.h"
#include "profile/count_scale.h"

bool instr_context_commit(struct instr_context *context, uint32_t input, uint64_t weight) {
    struct instr_stage *stage = &context->stage;
    struct instr_reader *reader = &stage->reader;
    for (struct str ids = reader->facts.build_ids, id; build_ids_next(&ids, &id);)
        if (!strset_add(&context->build_ids, id, NULL))
            return false;
    for (struct str names = buffer_str(&reader->vtable_names);
         context->keeps_vtable_names && names.size;) {
        struct str name = text_split(&names, NAME_SEPARATOR);
        const struct remapping *remapping = stage->setup->remapping;
        const struct renamed *renamed = remapping ? remapping_find(remapping, name) : NULL;
        if (name.size && !strset_add(&context->vtable_names, renamed ? renamed->name : name, NULL))
            return false;
    }
    // Traces that were merged before keep the weights that they got then.
    if (reader->facts.format == &FORMAT_RAW)
        VEC_FOR (trace, &reader->traces.list)
            trace->weight = weight;
    return traces_sample_input(&context->traces, &reader->traces, input, &context->trace_limits) &&
           common_sums_add(context->common, &context->sums, &stage->runs, &stage->payload, weight,
                           input) &&
           instr_sums_add_values(&context->sums, &stage->runs, &stage->payload, weight);
}

static bool take_strings(struct strset *into, struct strset *from) {
    bool ok = strset_add_all(into, from);
    strset_free(from);
    return ok;
}

bool instr_context_combine(struct instr_context *into, struct instr_context *from) {
    instr_sums_take_numbers(&into->sums, &from->sums);
    return take_strings(&into->build_ids, &from->build_ids) &&
           take_strings(&into->vtable_names, &from->vtable_names) &&
           traces_combine(&into->traces, &from->traces, &into->trace_limits) &&
           instr_sums_take_values(&into->sums, &from->sums) &&
           common_sums_unpack(into->common, &from->packed);
}

bool instr_context_gather(struct instr_context *context) {
    if (!common_sums_unpack(context->common, &context->packed))
        return false;
    instr_sums_take_numbers(&context->sums, &context->common->sums);
    return true;
}

bool instr_context_pack(struct instr_context *context) {
    return common_sums_pack(context->common, &context->sums, context->stage.setup->catalog,
                            &context->packed);
}

double instr_context_count_total(const struct instr_context *context, double factor) {
    struct exact_sum total = {0};
    VEC_FOR (count, &context->packed.numbers.counts)
        exact_sum_add(&total, count_scale(*count, factor));
    return exact_sum_value(total);
}

void instr_context_scale(struct instr_context *context, double factor) {
    VEC_FOR (count, &context->packed.numbers.counts)
        *count = count_scale(*count, factor);
    VEC_FOR (value, &context->sums.totals.values) {
        value->count = count_scale(value->count, factor);
        if (value->unknown_rank)
            value->largest_part = count_scale(value->largest_part, factor);
    }
}

void instr_context_free(struct instr_context *context) {
    instr_stage_free(&context->stage);
    instr_sums_free(&context->sums);
    packed_sums_free(&context->packed);
    traces_free(&context->traces);
    strset_free(&context->build_ids);
    strset_free(&context->vtable_names);
}
