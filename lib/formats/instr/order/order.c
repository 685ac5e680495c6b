#include "formats/instr/order/order.h"

#include "formats/instr/order/partition.h"

#define LEFT_OUT UINT32_MAX

// Profiles do not tell the sizes of functions, so the rating takes this many to fill a page.
enum { FUNCTIONS_PER_PAGE = 32 };

// A name hash that some trace holds.
struct callee {
    uint64_t name_hash;
    uint32_t function;   // its id, or LEFT_OUT
    uint32_t last_trace; // from 1
};

struct numbering {
    const struct order_request *request;
    VEC(struct callee) callees;
    struct table index;
    VEC(struct str) names; // by id
    VEC(uint32_t) calls;   // what the traces point into
    VEC(struct use_trace) traces;
};

static struct callee *add_callee(struct numbering *numbering, uint64_t name_hash) {
    struct str name = symbols_find(numbering->request->symbols, name_hash);
    bool is_kept = name.size && name_filter_keeps(numbering->request->filter, name);
    struct callee callee = {name_hash, is_kept ? (uint32_t)numbering->names.count : LEFT_OUT, 0};
    if (!table_reserve(&numbering->index, 1) || !vec_push(&numbering->callees, callee) ||
        (is_kept && !vec_push(&numbering->names, name)))
        return NULL;
    table_insert(&numbering->index, name_hash, (uint32_t)numbering->callees.count - 1);
    return &numbering->callees.items[numbering->callees.count - 1];
}

// Runs mostly repeat each other, so `expected` is tried first. NULL if there is no memory.
static struct callee *find_callee(struct numbering *numbering, uint64_t name_hash,
                                  size_t expected) {
    struct callee *callees = numbering->callees.items;
    if (expected < numbering->callees.count && callees[expected].name_hash == name_hash)
        return &callees[expected];
    TABLE_FOR (probe, &numbering->index, name_hash)
        if (callees[probe.id].name_hash == name_hash)
            return &callees[probe.id];
    return add_callee(numbering, name_hash);
}

static uint32_t scale_weight(uint64_t weight, uint64_t heaviest) {
    for (; heaviest > USE_MAX_TRACE_WEIGHT; heaviest /= 2)
        weight /= 2;
    return (uint32_t)MAX(weight, 1);
}

// `calls` and `traces` have room.
static bool number_trace(struct numbering *numbering, const struct trace *trace, uint32_t weight) {
    uint32_t *functions = numbering->calls.items + numbering->calls.count;
    uint32_t number = (uint32_t)numbering->traces.count + 1;
    size_t length = 0, expected = 0;
    for (size_t i = 0; i < trace->length; i++) {
        struct callee *callee = find_callee(numbering, trace->name_hashes[i], expected);
        if (!callee)
            return false;
        if (callee->function != LEFT_OUT && callee->last_trace != number)
            functions[length++] = callee->function;
        callee->last_trace = number;
        expected = (size_t)(callee - numbering->callees.items) + 1;
    }
    numbering->calls.count += length;
    numbering->traces.items[numbering->traces.count++] =
        (struct use_trace){functions, length, weight};
    return true;
}

// Also gives the number of functions in the traces that are not kept for testing.
static bool number_traces(struct numbering *numbering, size_t training_count, size_t *trained) {
    const struct traces *traces = numbering->request->traces;
    size_t calls = 1;
    uint64_t heaviest = 0;
    for (size_t i = 0; i < traces->list.count; i++) {
        calls += traces->list.items[i].length;
        heaviest = MAX(heaviest, i < training_count ? traces->list.items[i].weight : 0);
    }
    if (!vec_reserve(&numbering->calls, calls) ||
        !vec_reserve(&numbering->traces, traces->list.count))
        return false;
    for (size_t i = 0; i < traces->list.count; i++) {
        const struct trace *trace = &traces->list.items[i];
        if (!number_trace(numbering, trace, scale_weight(trace->weight, heaviest)))
            return false;
        if (i < training_count)
            *trained = numbering->names.count;
    }
    return !numbering->request->filter->failed;
}

static bool measure_area(const struct use_graph *graph, const struct use_trace *traces,
                         size_t count, uint64_t *area) {
    size_t ordered = graph->members.count;
    uint32_t *pages = array_allocate(ordered, sizeof *pages);
    size_t *last_traces = array_allocate_zeroed(ordered / FUNCTIONS_PER_PAGE + 1, sizeof(size_t));
    bool ok = pages && last_traces;
    for (uint32_t i = 0; ok && i < ordered; i++)
        pages[graph->members.items[i].function] = i / FUNCTIONS_PER_PAGE;
    for (size_t number = 1; ok && number <= count; number++) {
        const struct use_trace *trace = &traces[number - 1];
        uint64_t touched = 0;
        for (size_t i = 0; i < trace->length; i++) {
            if (trace->functions[i] >= ordered)
                continue;
            size_t *last_trace = &last_traces[pages[trace->functions[i]]];
            touched += *last_trace != number;
            *last_trace = number;
            *area += touched;
        }
    }
    free(pages);
    free(last_traces);
    return ok;
}

static bool compute(struct order *order, struct numbering *numbering, struct use_graph *graph,
                    struct pool *pool, struct error *error) {
    size_t test_count = numbering->request->test_count;
    size_t training_count = numbering->request->traces->list.count - test_count, trained = 0;
    if (!number_traces(numbering, training_count, &trained) ||
        !use_graph_build(graph, numbering->traces.items, training_count, trained) ||
        !vec_resize(&order->names, trained))
        return fail_memory(error);
    if (!partition_members(graph, pool, error))
        return false;
    for (size_t i = 0; i < trained; i++)
        order->names.items[i] = numbering->names.items[graph->members.items[i].function];
    return !test_count ||
           measure_area(graph, numbering->traces.items + training_count, test_count,
                        &order->fault_area) ||
           fail_memory(error);
}

bool order_compute(struct order *order, const struct order_request *request, struct pool *pool,
                   struct error *error) {
    if (request->traces->list.count > USE_MAX_TRACES)
        return fail(error, ERROR_UNSUPPORTED, "it passes the limit of %d traces", USE_MAX_TRACES);
    struct numbering numbering = {.request = request};
    struct use_graph graph = {0};
    bool ok = compute(order, &numbering, &graph, pool, error);
    use_graph_free(&graph);
    vec_free(&numbering.callees);
    table_free(&numbering.index);
    vec_free(&numbering.names);
    vec_free(&numbering.calls);
    vec_free(&numbering.traces);
    return ok;
}

void order_free(struct order *order) {
    vec_free(&order->names);
}
