#include "formats/sample/restructure.h"

// Attributes are about the call that a context ends in, and do not hold under another name.
static bool rename_context(struct sample_stage *stage, const struct sample_function *function,
                           const struct sample_name *name, struct name_pool *names) {
    size_t start = stage->nodes.count;
    if (!sample_stage_copy(stage, &function->tree,
                           name_like(names, name, function->tree.nodes->name), function->input))
        return false;
    stage->nodes.items[start].attributes = 0;
    return true;
}

bool restructure_drop_contexts(const struct sample_function *functions, size_t count,
                               struct name_pool *names, struct sample_stage *stage) {
    for (const struct sample_function *function = functions; count--; function++)
        if (!rename_context(stage, function, name_leaf(function->name), names))
            return false;
    return true;
}

static bool flatten_function(const struct sample_node *function, uint32_t input,
                             struct sample_stage *stage) {
    struct sample_body body = node_body(function);
    size_t start = stage->nodes.count;
    uint64_t total = function->count;
    bool ok = sample_stage_begin(stage, function->name, 0, 0, input) &&
              sample_stage_graft(stage, body.lines, body.callees, -function->depth) &&
              sample_stage_graft(stage, body.vtables, body.end, -function->depth);
    NODES_FOR (callee, body.callees, body.vtables) {
        uint64_t calls = node_entry_count(callee);
        struct sample_node call[] = {
            {callee->location, calls, .depth = 1, .kind = NODE_LINE},
            {.count = calls, .name = callee->name->plain, .depth = 2, .kind = NODE_TARGET}};
        ok = ok && vec_append(&stage->nodes, call, COUNT_OF(call));
        total = saturating_add(total - MIN(total, callee->count), calls);
    }
    if (ok) {
        stage->nodes.items[start].count = total;
        stage->nodes.items[start].attributes = function->attributes;
    }
    return ok;
}

bool restructure_flatten(const struct sample_sums *sums, struct sample_stage *stage) {
    VEC_FOR (function, &sums->functions) {
        const struct sample_tree *tree = &function->tree;
        for (const struct sample_node *node = tree->nodes; node < tree->nodes + tree->count; node++)
            if (node->kind == NODE_FUNCTION && !flatten_function(node, function->input, stage))
                return false;
    }
    return true;
}

static bool keep(struct sample_stage *stage, const struct sample_function *function) {
    return sample_stage_copy(stage, &function->tree, function->tree.nodes->name, function->input);
}

static bool is_warm(const struct sample_function *function, uint64_t threshold) {
    return function && function->tree.nodes->count >= threshold;
}

static bool shorten(struct sample_stage *stage, const struct sample_function *function,
                    uint64_t frames, struct name_pool *names) {
    const struct sample_name *context = function->tree.nodes->name;
    size_t kept = (size_t)MIN(frames, context->frame_count);
    const struct sample_name *shorter =
        name_of_context(names, context->frames + context->frame_count - kept, kept);
    return rename_context(stage, function, shorter, names);
}

bool restructure_shed_cold(const struct sample_sums *sums, const struct cold_options *options,
                           uint64_t threshold, struct name_pool *names,
                           struct sample_stage *stage) {
    struct sample_sums merged = {0};
    bool ok = true;
    VEC_FOR (function, &sums->functions)
        if (options->merges && function->name->frame_count && !is_warm(function, threshold))
            ok = ok && shorten(stage, function, options->frames, names);
    ok = ok && sample_sums_regroup(&merged, stage);
    VEC_FOR (function, &merged.functions)
        if (ok && (!options->trims || is_warm(function, threshold) ||
                   is_warm(sample_sums_find(sums, function->name), threshold)))
            ok = keep(stage, function);
    VEC_FOR (function, &sums->functions)
        if (is_warm(function, threshold))
            ok = ok && keep(stage, function);
    sample_sums_free(&merged);
    return ok;
}
