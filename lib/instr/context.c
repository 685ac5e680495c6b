#include "instr/context.h"

#include "base/text.h"
#include "instr/binary_ids.h"

bool context_commit(struct context *context, uint32_t input, uint64_t weight) {
    struct stage *stage = &context->stage;
    struct reader *reader = &stage->reader;
    for (struct str ids = reader->facts.binary_ids, id; binary_ids_next(&ids, &id);)
        if (!strset_add(&context->binary_ids, id, NULL))
            return false;
    for (struct str names = buffer_str(&reader->vtable_names);
         context->keeps_vtable_names && names.size;) {
        struct str name = text_split(&names, NAME_SEPARATOR);
        if (name.size && !strset_add(&context->vtable_names, name, NULL))
            return false;
    }
    // Traces that were merged before keep the weights that they got then.
    if (reader->facts.format == FORMAT_RAW)
        VEC_FOR (trace, &reader->traces.list)
            trace->weight = weight;
    return traces_sample_input(&context->traces, &reader->traces, input, &context->trace_limits) &&
           sums_add(&context->sums, &stage->runs, &stage->payload, weight, input);
}

bool context_combine(struct context *into, struct context *from) {
    return strset_add_all(&into->binary_ids, &from->binary_ids) &&
           strset_add_all(&into->vtable_names, &from->vtable_names) &&
           traces_combine(&into->traces, &from->traces, &into->trace_limits) &&
           sums_combine(&into->sums, &from->sums);
}

void context_free(struct context *context) {
    stage_free(&context->stage);
    sums_free(&context->sums);
    traces_free(&context->traces);
    strset_free(&context->binary_ids);
    strset_free(&context->vtable_names);
}
