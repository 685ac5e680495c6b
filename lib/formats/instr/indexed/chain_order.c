// llvm-profdata inserts the names in sorted order, each at the front of its chain, into a table
// that starts with 64 chains and doubles when three quarters full. Every doubling reverses each
// chain. So a name's place follows from its epoch (the size of the table when its turn came) and
// from its order among the few names of its own chain: no full sort is needed.
#include "formats/instr/indexed/chain_order.h"

#include "base/name_sort.h"

enum { FIRST_TABLE_SIZE = 64, MAX_EPOCHS = 32, BUCKETS_PER_TASK = 8192 };

struct orderer {
    struct chain_order *order;
    const struct instr_profile *profile;
    struct sort_item *items;
    uint32_t *buckets; // by name
    uint8_t *epochs;   // by name
    size_t cuts[MAX_EPOCHS], last_epoch;
};

static size_t bucket_count_for(size_t names) {
    size_t count = 1;
    while (names > 2 && count <= names + names / 3)
        count *= 2;
    return count;
}

static const struct function *function_of(const struct orderer *orderer, uint32_t name) {
    return &orderer->profile->slots[orderer->profile->names[name]].function;
}

static bool list_names(void *argument, size_t task, struct error *error) {
    (void)error;
    struct orderer *orderer = argument;
    for (size_t i = task * NAMES_PER_TASK; i < name_task_end(task, orderer->profile->name_count);
         i++) {
        const struct function *function = function_of(orderer, (uint32_t)i);
        orderer->items[i] = (struct sort_item){function->name, function->name_size, (uint32_t)i};
        orderer->buckets[i] = (uint32_t)(function->name_hash & (orderer->order->bucket_count - 1));
    }
    return true;
}

static bool find_epochs(struct orderer *orderer, struct pool *pool, struct error *error) {
    size_t count = orderer->profile->name_count;
    // The name whose 1-based rank reaches three quarters of the size opens the next epoch.
    for (size_t rank = (size_t)FIRST_TABLE_SIZE / 4 * 3; rank <= count; rank *= 2)
        orderer->cuts[orderer->last_epoch++] = rank - 1;
    if (!name_partition(orderer->items, count, orderer->cuts, orderer->last_epoch, pool, error))
        return false;
    for (size_t epoch = 0, i = 0; epoch <= orderer->last_epoch; epoch++)
        for (; i < (epoch < orderer->last_epoch ? orderer->cuts[epoch] : count); i++)
            orderer->epochs[orderer->items[i].id] = (uint8_t)epoch;
    return true;
}

// Whether name `a` stands before name `b` of the same final bucket.
static bool precedes(const struct orderer *orderer, uint32_t a, uint32_t b) {
    const struct function *f = function_of(orderer, a), *g = function_of(orderer, b);
    size_t epoch_a = orderer->epochs[a], epoch_b = orderer->epochs[b];
    size_t reversals = orderer->last_epoch - MAX(epoch_a, epoch_b);
    if (orderer->order->bucket_count < FIRST_TABLE_SIZE) {
        // A small table is shrunk at the end: the chains are taken in order, and reversed.
        uint64_t chain_a = f->name_hash % FIRST_TABLE_SIZE,
                 chain_b = g->name_hash % FIRST_TABLE_SIZE;
        if (chain_a != chain_b)
            return chain_a > chain_b;
        reversals++;
    }
    bool a_came_later = epoch_a != epoch_b ? epoch_a > epoch_b
                                           : str_compare(function_name(f), function_name(g)) > 0;
    return a_came_later == (reversals % 2 == 0);
}

// Shell's sort: nearly every chain is so short that it takes one pass of insertions.
static void sort_chain(const struct orderer *orderer, uint32_t *chain, size_t length) {
    size_t gap = 1;
    while (gap < length / 9)
        gap = 3 * gap + 1;
    for (; gap; gap /= 3) {
        for (size_t i = gap; i < length; i++) {
            uint32_t name = chain[i];
            size_t at = i;
            for (; at >= gap && precedes(orderer, name, chain[at - gap]); at -= gap)
                chain[at] = chain[at - gap];
            chain[at] = name;
        }
    }
}

static bool order_chains(void *argument, size_t task, struct error *error) {
    struct orderer *orderer = argument;
    const struct chain_order *order = orderer->order;
    size_t first = task * BUCKETS_PER_TASK, start = first ? order->bucket_ends[first - 1] : 0;
    for (size_t bucket = first; bucket < MIN(first + BUCKETS_PER_TASK, order->bucket_count);
         bucket++) {
        uint32_t *chain = order->names + start;
        size_t length = order->bucket_ends[bucket] - start;
        start += length;
        if (length > UINT16_MAX)
            return fail(error, ERROR_UNSUPPORTED, "more than 65535 names fall into one bucket");
        sort_chain(orderer, chain, length);
    }
    return true;
}

static void deal_into_buckets(struct orderer *orderer) {
    struct chain_order *order = orderer->order;
    uint32_t *ends = order->bucket_ends, start = 0;
    memset(ends, 0, order->bucket_count * sizeof *ends);
    for (size_t i = 0; i < orderer->profile->name_count; i++)
        ends[orderer->buckets[i]]++;
    for (size_t bucket = 0; bucket < order->bucket_count; bucket++) {
        uint32_t length = ends[bucket];
        ends[bucket] = start;
        start += length;
    }
    for (size_t i = 0; i < orderer->profile->name_count; i++)
        order->names[ends[orderer->buckets[i]]++] = (uint32_t)i;
}

// The two halves do not depend on each other.
struct halves {
    struct orderer *orderer;
    struct pool *pool;
};

static bool run_half(void *argument, size_t half, struct error *error) {
    struct halves *halves = argument;
    if (half == 0)
        return find_epochs(halves->orderer, halves->pool, error);
    deal_into_buckets(halves->orderer);
    return true;
}

bool chain_order_make(struct chain_order *order, const struct instr_profile *profile,
                      struct pool *pool, struct error *error) {
    size_t count = profile->name_count, buckets = bucket_count_for(count);
    *order = (struct chain_order){buckets, array_allocate(buckets, sizeof *order->bucket_ends),
                                  array_allocate(count, sizeof *order->names)};
    struct orderer orderer = {order, profile, array_allocate(count, sizeof *orderer.items),
                              array_allocate(count, sizeof *orderer.buckets),
                              .epochs = array_allocate(count, sizeof *orderer.epochs)};
    struct halves halves = {&orderer, pool};
    bool ok = (order->bucket_ends && order->names && orderer.items && orderer.buckets &&
               orderer.epochs) ||
              fail_memory(error);
    ok = ok && pool_run(pool, name_tasks(count), list_names, &orderer, error) &&
         pool_run(count > NAMES_PER_TASK ? pool : NULL, 2, run_half, &halves, error) &&
         pool_run(pool, (buckets + BUCKETS_PER_TASK - 1) / BUCKETS_PER_TASK, order_chains, &orderer,
                  error);
    free(orderer.items);
    free(orderer.buckets);
    free(orderer.epochs);
    return ok;
}

void chain_order_free(struct chain_order *order) {
    free(order->bucket_ends);
    free(order->names);
}
