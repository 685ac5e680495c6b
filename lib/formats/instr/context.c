#include "formats/instr/context.h"

#include "base/text.h"
#include "profile/build_ids.h"
#include "profile/count_scale.h"

bool context_commit(struct context *context, uint32_t input, uint64_t weight) {
    struct stage *stage = &context->stage;
    struct reader *reader = &stage->reader;
    for (struct str ids = reader->facts.binary_ids, id; binary_ids_next(&ids, &id);)
        if (!strset_add(&context->binary_ids, id, NULL))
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
    if (reader->facts.format == FORMAT_RAW)
        VEC_FOR (trace, &reader->traces.list)
            trace->weight = weight;
    return traces_sample_input(&context->traces, &reader->traces, input, &context->trace_limits) &&
           common_sums_add(context->common, &context->sums, &stage->runs, &stage->payload, weight,
                           input) &&
           sums_add_values(&context->sums, &stage->runs, &stage->payload, weight);
}

static bool take_strings(struct strset *into, struct strset *from) {
    bool ok = strset_add_all(into, from);
    strset_free(from);
    return ok;
}

bool context_combine(struct context *into, struct context *from) {
    sums_take_numbers(&into->sums, &from->sums);
    return take_strings(&into->binary_ids, &from->binary_ids) &&
           take_strings(&into->vtable_names, &from->vtable_names) &&
           traces_combine(&into->traces, &from->traces, &into->trace_limits) &&
           sums_take_values(&into->sums, &from->sums) &&
           common_sums_unpack(into->common, &from->packed);
}

bool context_gather(struct context *context) {
    if (!common_sums_unpack(context->common, &context->packed))
        return false;
    sums_take_numbers(&context->sums, &context->common->sums);
    return true;
}

bool context_pack(struct context *context) {
    return common_sums_pack(context->common, &context->sums, context->stage.setup->catalog,
                            &context->packed);
}

double context_weigh(const struct context *context, double factor) {
    struct exact_sum total = {0};
    VEC_FOR (count, &context->packed.numbers.counts)
        exact_sum_add(&total, count_scale(*count, factor));
    return exact_sum_value(total);
}

void context_scale(struct context *context, double factor) {
    VEC_FOR (count, &context->packed.numbers.counts)
        *count = count_scale(*count, factor);
    VEC_FOR (value, &context->sums.totals.values) {
        value->count = count_scale(value->count, factor);
        if (value->unknown_rank)
            value->largest_part = count_scale(value->largest_part, factor);
    }
}

void context_free(struct context *context) {
    stage_free(&context->stage);
    sums_free(&context->sums);
    packed_sums_free(&context->packed);
    traces_free(&context->traces);
    strset_free(&context->binary_ids);
    strset_free(&context->vtable_names);
}
