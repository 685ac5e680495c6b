#include "merge/merger.h"

#include "merge/readahead.h"
#include "merge/worker.h"
#include "os/os.h"

#include <pthread.h>

enum {
    FILE_COST = 32 << 10, // opening a file takes about as long as reading this much
    COST_PER_THREAD = 512 << 10,
    // Threads take chunks as they go, and so end close together. But neighbours in a list are often
    // runs of one binary, and in chunks that are too small, threads would wait for the same layout.
    MOST_CHUNKS_PER_THREAD = 32,
    FEWEST_CHUNKS_PER_THREAD = 8,
    SMALL_CHUNK = 4 << 20,
    SPARE_DESCRIPTORS = 16,
    MAX_INPUTS = INT32_MAX,
};

struct merger {
    struct merge_options options;
    struct pool *pool;
    void *shared[FAMILY_COUNT];

    pthread_mutex_t lock; // guards the next four
    VEC(struct input) inputs;
    VEC(struct worker *) workers;
    struct worker *idle;
    bool is_broken;

    struct worker keeper;        // of the old output
    size_t groups;               // the first workers each hold one, and take no inputs
    const struct family *family; // once finished
    struct diagnostics diagnostics;
};

struct merger *merger_create(const struct merge_options *options) {
    struct merger *merger = calloc(1, sizeof *merger);
    if (!merger)
        return NULL;
    merger->options = *options;
    merger->keeper = (struct worker){&merger->options, merger->shared, .is_for_old_content = true};
    pthread_mutex_init(&merger->lock, NULL);
    merger->pool = pool_create(options->threads ? options->threads : pool_available_threads());
    // Loops compute the end of the inputs, which takes an array even if there are none.
    bool ok = merger->pool && vec_reserve(&merger->inputs, 1);
    for (size_t family = 0; ok && family < FAMILY_COUNT; family++)
        ok = (merger->shared[family] = FAMILIES[family]->create(
                  &merger->options.request, options->of_family[family], merger->pool));
    if (ok)
        return merger;
    merger_destroy(merger);
    return NULL;
}

void merger_destroy(struct merger *merger) {
    if (!merger)
        return;
    VEC_FOR (worker, &merger->workers) {
        worker_free(*worker);
        free(*worker);
    }
    worker_free(&merger->keeper);
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        if (merger->shared[family])
            FAMILIES[family]->destroy(merger->shared[family]);
    vec_free(&merger->workers);
    vec_free(&merger->inputs);
    diagnostics_free(&merger->diagnostics);
    pool_destroy(merger->pool);
    pthread_mutex_destroy(&merger->lock);
    free(merger);
}

struct pool *merger_pool(const struct merger *merger) {
    return merger->pool;
}

static uint64_t cost_of(const struct input *inputs, size_t count) {
    uint64_t cost = 0;
    for (size_t i = 0; i < count; i++)
        cost = saturating_add(cost, saturating_add(inputs[i].size, FILE_COST));
    return cost;
}

void merger_expect(struct merger *merger, const struct input *inputs, size_t count) {
    if (!merger->options.threads)
        pool_limit(merger->pool,
                   (unsigned)MIN(cost_of(inputs, count) / COST_PER_THREAD + 1, POOL_MAX_THREADS));
}

static struct worker *add_worker(struct merger *merger) {
    struct worker *worker = vec_reserve(&merger->workers, 1) ? malloc(sizeof *worker) : NULL;
    if (worker) {
        *worker = (struct worker){&merger->options, .shared = merger->shared};
        merger->workers.items[merger->workers.count++] = worker;
    }
    return worker;
}

static struct worker *take_worker(struct merger *merger) {
    pthread_mutex_lock(&merger->lock);
    struct worker *worker = merger->idle;
    if (worker)
        merger->idle = worker->next_idle;
    else
        worker = add_worker(merger);
    pthread_mutex_unlock(&merger->lock);
    return worker;
}

static void return_worker(struct merger *merger, struct worker *worker) {
    pthread_mutex_lock(&merger->lock);
    worker->next_idle = merger->idle;
    merger->idle = worker;
    pthread_mutex_unlock(&merger->lock);
}

struct chunks {
    struct merger *merger;
    struct input *inputs;
    size_t first_index; // of inputs[0] among all of the merger's
    VEC(size_t) ends;
    atomic_size_t next;
};

static bool split(struct chunks *chunks, size_t count, unsigned threads) {
    uint64_t share = cost_of(chunks->inputs, count) / threads, cost = 0;
    uint64_t target =
        MAX(share / MOST_CHUNKS_PER_THREAD, MIN(share / FEWEST_CHUNKS_PER_THREAD, SMALL_CHUNK));
    for (size_t i = 0; i < count; i++) {
        cost = saturating_add(cost, cost_of(&chunks->inputs[i], 1));
        if (cost < target && i + 1 < count)
            continue;
        if (!vec_push(&chunks->ends, i + 1))
            return false;
        cost = 0;
    }
    return true;
}

static bool read_chunks(void *argument, size_t lane, struct error *error) {
    (void)lane;
    struct chunks *chunks = argument;
    struct worker *worker = take_worker(chunks->merger);
    bool ok = worker || fail_memory(error);
    struct readahead readahead = {0};
    for (size_t chunk; ok && (chunk = chunks->next++) < chunks->ends.count;) {
        size_t start = chunk ? chunks->ends.items[chunk - 1] : 0, end = chunks->ends.items[chunk];
        if (chunks->ends.count > 1)
            readahead_chunk(&readahead, chunks->inputs + start, end - start);
        for (size_t i = start; ok && i < end; i++)
            ok = worker_add(chunks->inputs[i].is_old_output ? &chunks->merger->keeper : worker,
                            &chunks->inputs[i], (uint32_t)(chunks->first_index + i), error);
    }
    if (!ok)
        chunks->next = chunks->ends.count;
    if (worker)
        return_worker(chunks->merger, worker);
    return ok;
}

// Each reading thread holds a file open.
static unsigned reading_threads(const struct merger *merger) {
    unsigned threads = pool_threads(merger->pool);
    uint64_t files = threads > 1 ? os_open_file_limit() : UINT64_MAX;
    return (unsigned)MIN(threads, MAX(files, SPARE_DESCRIPTORS + 1) - SPARE_DESCRIPTORS);
}

bool merger_add(struct merger *merger, struct input *inputs, size_t count, struct error *error) {
    struct chunks chunks = {merger, .inputs = inputs};
    unsigned threads = count > 1 ? reading_threads(merger) : 1;
    bool ok = split(&chunks, count, threads) || fail_memory(error);

    pthread_mutex_lock(&merger->lock);
    chunks.first_index = merger->inputs.count;
    if (count > MAX_INPUTS - merger->inputs.count)
        ok = fail(error, ERROR_RESOURCES, "a merge can have %d inputs at most", MAX_INPUTS);
    bool has_places = ok = ok && (vec_append(&merger->inputs, inputs, count) || fail_memory(error));
    pthread_mutex_unlock(&merger->lock);

    ok = ok && pool_run(merger->pool, MIN(threads, chunks.ends.count), read_chunks, &chunks, error);

    pthread_mutex_lock(&merger->lock);
    if (has_places && count)
        memcpy(merger->inputs.items + chunks.first_index, inputs, count * sizeof *inputs);
    merger->is_broken |= !ok;
    pthread_mutex_unlock(&merger->lock);
    vec_free(&chunks.ends);
    return ok;
}

struct pairing {
    struct worker **workers;
    size_t distance; // between the two of a pair
};

static bool combine_pair(void *argument, size_t pair, struct error *error) {
    const struct pairing *pairing = argument;
    struct worker **into = pairing->workers + 2 * pair * pairing->distance;
    return worker_combine(into[0], into[pairing->distance]) || fail_memory(error);
}

// Leaves with the first worker all that they hold.
static bool reduce(struct merger *merger, struct error *error) {
    if (!merger->workers.count && !add_worker(merger))
        return fail_memory(error);
    size_t count = merger->workers.count;
    for (struct pairing pairing = {merger->workers.items, 1}; pairing.distance < count;
         pairing.distance *= 2)
        if (!pool_run(merger->pool, (count + pairing.distance - 1) / (2 * pairing.distance),
                      combine_pair, &pairing, error))
            return false;
    return true;
}

bool merger_set_aside(struct merger *merger, struct error *error) {
    struct worker *group = add_worker(merger);
    if (!group)
        return fail_memory(error);
    struct worker **workers = merger->workers.items;
    workers[merger->workers.count - 1] = workers[merger->groups];
    workers[merger->groups++] = group;
    return worker_set_aside(group, workers + merger->groups,
                            merger->workers.count - merger->groups) ||
           fail_memory(error);
}

double merger_count_total(const struct merger *merger, size_t group, double factor) {
    double total = 0;
    void *const *contexts = merger->workers.items[group]->contexts;
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        total += contexts[family] ? FAMILIES[family]->count_total(contexts[family], factor) : 0;
    return total;
}

void merger_scale(struct merger *merger, size_t group, double factor) {
    void *const *contexts = merger->workers.items[group]->contexts;
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        if (contexts[family])
            FAMILIES[family]->scale(contexts[family], factor);
}

static bool choose_family(const struct merger *merger, size_t *chosen, struct error *error) {
    const struct input *first = NULL;
    *chosen = family_for(merger->options.only, NULL);
    VEC_FOR (input, &merger->inputs) {
        if (input->status != INPUT_OK || (first && !input->facts.has_records))
            continue;
        size_t family = family_for(merger->options.only, input->facts.format);
        if (first && family != *chosen)
            return fail(error, ERROR_USAGE, "cannot merge the %s profile %s with the %s profile %s",
                        FAMILIES[*chosen]->name, first->path, FAMILIES[family]->name, input->path);
        *chosen = family;
        if (!first && input->facts.has_records)
            first = input;
    }
    return true;
}

bool merger_finish(struct merger *merger, struct error *error) {
    if (merger->is_broken)
        return fail(error, ERROR_RESOURCES, "an earlier failure left the merge incomplete");
    merger->is_broken = true;
    size_t family;
    if (!choose_family(merger, &family, error) || !reduce(merger, error))
        return false;
    void *context = worker_context(merger->workers.items[0], family);
    if (!context)
        return fail_memory(error);
    if (!FAMILIES[family]->finish(merger->shared[family], context, merger->keeper.contexts[family],
                                  merger->inputs.items, merger->inputs.count, &merger->diagnostics,
                                  error) ||
        !diagnostics_finish(&merger->diagnostics, error))
        return false;
    merger->family = FAMILIES[family];
    return true;
}

const struct family *merger_family(const struct merger *merger) {
    return merger->family;
}

void *merger_result(const struct merger *merger, const struct family *family) {
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        if (FAMILIES[i] == family && merger->family == family)
            return merger->shared[i];
    return NULL;
}

bool merger_write(struct merger *merger, struct output *output, struct error *error) {
    return merger->family->write(merger_result(merger, merger->family), format_detect, output,
                                 error);
}

const struct input *merger_inputs(const struct merger *merger, size_t *count) {
    *count = merger->inputs.count;
    return merger->inputs.items;
}

const struct diagnostics *merger_diagnostics(const struct merger *merger) {
    return &merger->diagnostics;
}

struct stats merger_stats(const struct merger *merger) {
    struct stats total = merger->keeper.stats;
    VEC_FOR (worker, &merger->workers)
        stats_add(&total, &(*worker)->stats);
    return total;
}
