#include "formats/instr/order/use_graph.h"

#include "base/strset.h"

#define UNUSED UINT32_MAX

enum { FIRST_PHASE_LENGTH = 8, WHOLE_TRACE_WEIGHT = 8 };

struct usage {
    size_t first_link, links;
    uint64_t weight, lateness; // summed over the traces that call it
    uint32_t function;
};

struct builder {
    struct use_graph *graph;
    struct usage *usages; // by function, until they are ranked
    size_t function_count;
    uint32_t *links;
};

static bool make_room_for_links(struct builder *builder, const struct use_trace *traces,
                                size_t trace_count) {
    for (size_t trace = 0; trace < trace_count; trace++)
        for (size_t i = 0; i < traces[trace].length; i++)
            builder->usages[traces[trace].functions[i]].links++;
    size_t total = 0;
    for (uint32_t function = 0; function < builder->function_count; function++) {
        size_t links = builder->usages[function].links;
        builder->usages[function] = (struct usage){.first_link = total, .function = function};
        total += links;
    }
    builder->links = array_allocate(total, sizeof *builder->links);
    return builder->links;
}

// A phase counts for as long as it lasts, and the last once more: it is the run's whole footprint.
static uint32_t phase_weight(size_t start, size_t end, size_t trace_length) {
    uint64_t duration = WHOLE_TRACE_WEIGHT * (uint64_t)(end - start) / trace_length;
    return 1 + (uint32_t)duration + (end == trace_length ? WHOLE_TRACE_WEIGHT : 0);
}

static bool add_phases(struct builder *builder, const struct use_trace *trace) {
    struct use_graph *graph = builder->graph;
    size_t first = graph->phases.count;
    for (size_t at = 0; at < trace->length;) {
        size_t phase = graph->phases.count;
        size_t end = MIN(MAX(2 * at, FIRST_PHASE_LENGTH), trace->length);
        uint32_t weight = trace->weight * phase_weight(at, end, trace->length);
        if (!vec_push(&graph->phases, (struct use_phase){.weight = weight}))
            return false;
        for (; at < end; at++) {
            struct usage *usage = &builder->usages[trace->functions[at]];
            builder->links[usage->first_link + usage->links++] = (uint32_t)phase;
            usage->weight += trace->weight;
            usage->lateness += (uint64_t)trace->weight * (phase - first);
        }
    }
    for (size_t phase = first; phase < graph->phases.count; phase++)
        graph->phases.items[phase].trace_end = (uint32_t)graph->phases.count;
    return true;
}

// What many runs call is what the next one will, so popular functions start out together.
static int compare_usages(const void *left, const void *right) {
    const struct usage *a = left, *b = right;
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    return a->lateness != b->lateness ? COMPARE(a->lateness, b->lateness)
                                      : COMPARE(a->function, b->function);
}

static bool add_member(struct builder *builder, const struct usage *usage, struct strset *groups) {
    struct use_graph *graph = builder->graph;
    const uint32_t *links = builder->links + usage->first_link;
    struct use_member member = {.function = usage->function};
    return strset_add(groups, (struct str){(const char *)links, usage->links * sizeof *links},
                      &member.group) &&
           vec_push(&graph->members, member) &&
           (member.group < use_graph_groups(graph) ||
            (vec_append(&graph->links, links, usage->links) &&
             vec_push(&graph->link_starts, graph->links.count)));
}

bool use_graph_build(struct use_graph *graph, const struct use_trace *traces, size_t trace_count,
                     size_t function_count) {
    struct builder builder = {graph, array_allocate_zeroed(function_count, sizeof(struct usage)),
                              .function_count = function_count};
    bool ok = builder.usages && make_room_for_links(&builder, traces, trace_count) &&
              vec_push(&graph->link_starts, 0);
    for (size_t i = 0; ok && i < trace_count; i++)
        ok = add_phases(&builder, &traces[i]);
    if (ok)
        qsort(builder.usages, function_count, sizeof *builder.usages, compare_usages);
    struct strset groups = {0};
    for (size_t i = 0; ok && i < function_count; i++)
        ok = add_member(&builder, &builder.usages[i], &groups);
    strset_free(&groups);
    free(builder.usages);
    free(builder.links);
    return ok;
}

static uint32_t *allocate_unused(size_t count) {
    uint32_t *numbers = array_allocate(count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = UNUSED;
    return numbers;
}

// The links keep the whole graph's numbers for now.
static bool copy_groups(struct use_graph *part, const struct use_graph *whole) {
    uint32_t *numbers = allocate_unused(use_graph_groups(whole));
    bool ok = numbers && vec_push(&part->link_starts, 0);
    for (size_t i = 0; ok && i < part->members.count; i++) {
        uint32_t group = part->members.items[i].group;
        if (numbers[group] == UNUSED) {
            const size_t *start = &whole->link_starts.items[group];
            numbers[group] = (uint32_t)use_graph_groups(part);
            ok = vec_append(&part->links, whole->links.items + start[0], start[1] - start[0]) &&
                 vec_push(&part->link_starts, part->links.count);
        }
        part->members.items[i].group = numbers[group];
    }
    free(numbers);
    return ok;
}

// A phase that adds none of the part's functions holds the same ones as the phase before it.
static bool copy_phases(struct use_graph *part, const struct use_graph *whole) {
    uint32_t *numbers = allocate_unused(whole->phases.count);
    if (!numbers || !vec_reserve(&part->phases, whole->phases.count)) {
        free(numbers);
        return false;
    }
    VEC_FOR (link, &part->links)
        numbers[*link] = 0;
    struct use_phase *kept = part->phases.items;
    uint32_t count = 0, trace_start = 0;
    for (size_t i = 0; i < whole->phases.count; i++) {
        const struct use_phase *phase = &whole->phases.items[i];
        if (numbers[i] != UNUSED) {
            numbers[i] = count;
            kept[count++] = *phase;
        } else if (count > trace_start) {
            kept[count - 1].weight += phase->weight;
        }
        while (i + 1 == phase->trace_end && trace_start < count)
            kept[trace_start++].trace_end = count;
    }
    part->phases.count = count;
    VEC_FOR (link, &part->links)
        *link = numbers[*link];
    free(numbers);
    return true;
}

bool use_graph_part(struct use_graph *part, const struct use_graph *whole, size_t first,
                    size_t count) {
    return vec_append(&part->members, whole->members.items + first, count) &&
           copy_groups(part, whole) && copy_phases(part, whole);
}

void use_graph_free(struct use_graph *graph) {
    vec_free(&graph->members);
    vec_free(&graph->phases);
    vec_free(&graph->links);
    vec_free(&graph->link_starts);
}
