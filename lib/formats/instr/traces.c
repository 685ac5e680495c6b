// Each trace ever seen is thought of as drawing an exponential key, and the lowest keys win. An
// input that is itself a sample of k out of n holds the k lowest of n such keys, which can be drawn
// directly: the gap before the i-th is exponential with rate n - i.
#include "formats/instr/traces.h"

#include "base/table.h"

struct trace *traces_add(struct traces *traces, uint64_t weight, size_t length) {
    struct trace trace = {weight, array_allocate(length, sizeof(uint64_t)), .length = length};
    if (trace.name_hashes && vec_push(&traces->list, trace))
        return &traces->list.items[traces->list.count - 1];
    free(trace.name_hashes);
    return NULL;
}

static void keep_first(struct traces *traces, size_t count) {
    while (traces->list.count > count)
        free(traces->list.items[--traces->list.count].name_hashes);
}

void traces_clear(struct traces *traces) {
    keep_first(traces, 0);
    traces->seen = 0;
}

void traces_free(struct traces *traces) {
    traces_clear(traces);
    vec_free(&traces->list);
}

static uint32_t draw(uint64_t *state) {
    *state += UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(hash_word(hash_word(0, *state), 0) >> 32);
}

// -log2 of a uniform number, in units of 2^-32. In integers, so that every host agrees.
static uint64_t draw_exponential(uint64_t *state) {
    uint32_t uniform = draw(state) | 1;
    unsigned zeros = (unsigned)__builtin_clz(uniform);
    uint64_t mantissa = (uint64_t)uniform << zeros, fraction = 0;
    for (int bit = 0; bit < 32; bit++) {
        mantissa = mantissa * mantissa >> 31;
        fraction = fraction << 1 | mantissa >> 32;
        mantissa >>= fraction & 1;
    }
    return ((uint64_t)(zeros + 1) << 32) - fraction;
}

static int compare_places(const void *left, const void *right) {
    const struct trace *a = left, *b = right;
    return a->input != b->input ? COMPARE(a->input, b->input) : COMPARE(a->position, b->position);
}

static int compare_keys(const void *left, const void *right) {
    const struct trace *a = left, *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : compare_places(a, b);
}

static void keep_lowest_keys(struct traces *sample, uint64_t count) {
    if (sample->list.count > count) {
        vec_sort(&sample->list, compare_keys);
        keep_first(sample, (size_t)count);
    }
}

// Cuts the traces to length and drops the empty ones. Returns a seed that depends on what is left,
// so that a profile to which runs are added one by one does not draw the same keys each time.
static uint64_t prepare(struct traces *traces, uint32_t input, uint64_t max_length) {
    uint64_t seed = hash_word(hash_word(0, input), traces->seen);
    size_t kept = 0;
    VEC_FOR (trace, &traces->list) {
        if (!trace->length || !max_length) {
            free(trace->name_hashes);
            continue;
        }
        if (trace->length > max_length) {
            trace->length = (size_t)max_length;
            uint64_t *shrunk = realloc(trace->name_hashes, trace->length * sizeof *shrunk);
            trace->name_hashes = shrunk ? shrunk : trace->name_hashes;
        }
        for (size_t i = 0; i < trace->length; i++)
            seed = hash_word(seed, trace->name_hashes[i]);
        trace->input = input;
        trace->position = (uint32_t)kept;
        traces->list.items[kept++] = *trace;
    }
    traces->list.count = kept;
    return seed;
}

bool traces_sample_input(struct traces *sample, struct traces *from, uint32_t input,
                         const struct trace_limits *limits) {
    uint64_t state = prepare(from, input, limits->max_length);
    struct trace *list = from->list.items;
    size_t count = from->list.count;
    if (!count)
        return true;
    uint64_t population = MAX(from->seen, count);
    double key = 0;
    for (size_t i = 0; i < count; i++) {
        // Ascending keys, shuffled as they are dealt.
        key += (double)draw_exponential(&state) / (double)(population - i);
        size_t other = (size_t)((uint64_t)draw(&state) * (i + 1) >> 32);
        list[i].key = list[other].key;
        list[other].key = key;
    }
    return traces_combine(sample, from, limits);
}

bool traces_combine(struct traces *sample, struct traces *from, const struct trace_limits *limits) {
    if (!vec_append(&sample->list, from->list.items, from->list.count))
        return false;
    sample->seen = saturating_add(sample->seen, from->seen);
    from->list.count = 0;
    from->seen = 0;
    if (sample->list.count / 2 > limits->reservoir_size)
        keep_lowest_keys(sample, limits->reservoir_size);
    return true;
}

void traces_finish(struct traces *sample, const struct trace_limits *limits) {
    keep_lowest_keys(sample, limits->reservoir_size);
    vec_sort(&sample->list, compare_places);
}
