#include "formats/sample/usage.h"

struct search {
    const struct sample_function *functions;
    struct sample_batches batches;
    bool with_vtables;
    _Atomic(const struct sample_name *) *found; // by id
};

static inline void note(const struct search *search, const struct sample_name *name) {
    if (!atomic_load_explicit(&search->found[name->id], memory_order_relaxed))
        atomic_store_explicit(&search->found[name->id], name->plain, memory_order_relaxed);
}

static bool search_batch(void *argument, size_t batch, struct error *error) {
    (void)error;
    const struct search *search = argument;
    BATCH_FOR (i, &search->batches, batch) {
        const struct sample_function *function = &search->functions[i];
        const struct sample_node *nodes = function->tree.nodes;
        note(search, name_leaf(function->name));
        for (size_t frame = 0; frame < function->name->frame_count; frame++)
            note(search, function->name->frames[frame].function);
        for (const struct sample_node *node = nodes; node < nodes + function->tree.count; node++)
            if (node->name && node->depth && (node->kind != NODE_VTABLE || search->with_vtables))
                note(search, node->name);
    }
    return true;
}

bool names_in_use(const struct sample_function *functions, size_t count, bool with_vtables,
                  const struct name_pool *names, struct pool *pool, name_list *used) {
    size_t name_count = names->count;
    struct search search = {functions, .with_vtables = with_vtables,
                            .found = array_allocate_zeroed(name_count, sizeof *search.found)};
    struct error error;
    bool ok = sample_batches_make(&search.batches, functions, count) && search.found &&
              pool_run(pool, search.batches.count, search_batch, &search, &error);
    for (size_t id = 0; ok && id < name_count; id++) {
        const struct sample_name *name = search.found[id];
        ok = !name || vec_push(used, name);
    }
    vec_free(&search.batches.starts);
    free((void *)search.found);
    return ok;
}
