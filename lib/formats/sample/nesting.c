// Turns a profile of contexts into one of inlined calls.
#include "formats/sample/restructure.h"
#include "profile/name_hash.h"

#define NO_CALLER SIZE_MAX

// A context, and the one that has all its frames but the last.
struct call {
    size_t caller, callee; // indexes of functions
    uint64_t location;
    const struct sample_name *leaf;
};

struct nester {
    const struct sample_function *functions;
    struct name_pool *names;
    struct sample_stage *stage;
    struct error *error;
    bool copies_to_base;
    struct call *calls;                // by caller, location and name
    size_t *first_call;                // by caller; one more marks the end
    const struct sample_node **models; // by the id of a function
};

static bool find_call(const struct sample_sums *sums, size_t index, struct name_pool *names,
                      struct sample_frame *frames, struct call *call) {
    const struct sample_name *context = sums->functions.items[index].name;
    size_t count = context->frame_count - 1;
    *call = (struct call){NO_CALLER, index, .leaf = name_leaf(context)};
    if (!count)
        return true;
    memcpy(frames, context->frames, count * sizeof *frames);
    call->location = frames[count - 1].location;
    frames[count - 1].location = 0;
    const struct sample_name *outer = name_of_context(names, frames, count);
    const struct sample_function *caller = outer ? sample_sums_find(sums, outer) : NULL;
    if (caller)
        call->caller = (size_t)(caller - sums->functions.items);
    return outer;
}

static int compare_calls(const void *left, const void *right) {
    const struct call *a = left, *b = right;
    if (a->caller != b->caller)
        return COMPARE(a->caller, b->caller);
    return a->location != b->location ? COMPARE(a->location, b->location)
                                      : name_compare(a->leaf, b->leaf);
}

static bool link_calls(struct nester *nester, const struct sample_sums *sums) {
    size_t count = sums->functions.count;
    struct sample_frame *frames = array_allocate(MAX_INLINE_DEPTH, sizeof *frames);
    nester->calls = array_allocate(count, sizeof *nester->calls);
    nester->first_call = array_allocate(count + 1, sizeof *nester->first_call);
    bool ok = frames && nester->calls && nester->first_call;
    for (size_t i = 0; ok && i < count; i++)
        ok = find_call(sums, i, nester->names, frames, &nester->calls[i]);
    free(frames);
    if (!ok)
        return false;
    qsort(nester->calls, count, sizeof *nester->calls, compare_calls);
    for (size_t caller = 0, at = 0; caller <= count; caller++) {
        while (at < count && nester->calls[at].caller < caller)
            at++;
        nester->first_call[caller] = at;
    }
    return true;
}

// Stages a line without the calls that are now inlined, and adds their samples to `removed`. If
// that leaves it no samples, the line goes. `*call` moves on past the calls at earlier lines.
static bool stage_line(struct nester *nester, const struct sample_node *line, int depth,
                       const struct call **call, const struct call *end, uint64_t *removed) {
    node_vec *nodes = &nester->stage->nodes;
    size_t start = nodes->count;
    while (*call < end && (*call)->location < line->location)
        ++*call;
    bool has_calls = *call < end && (*call)->location == line->location;
    uint64_t left = line->count;
    bool ok = sample_stage_graft(nester->stage, line, line + 1, depth);
    NODES_FOR (target, line + 1, line + line->extent) {
        int order = 1;
        while (*call < end && (*call)->location == line->location &&
               (order = name_compare((*call)->leaf, target->name)) < 0)
            ++*call;
        if (order == 0)
            left -= MIN(left, target->count);
        else
            ok = ok && sample_stage_graft(nester->stage, target, target + 1, depth);
    }
    *removed = saturating_add(*removed, line->count - left);
    if (ok)
        nodes->items[start].count = left;
    if (has_calls && !left)
        nodes->count = start;
    return ok;
}

static bool fits(const struct sample_tree *tree, int depth) {
    for (size_t i = 0; i < tree->count; i++)
        if (tree->nodes[i].kind == NODE_FUNCTION && tree->nodes[i].depth + depth > MAX_INLINE_DEPTH)
            return false;
    return true;
}

// Stages a context, and within it all those that it calls.
static bool stage_call(struct nester *nester, const struct call *call, int depth) {
    const struct sample_function *function = &nester->functions[call->callee];
    const struct sample_node *root = function->tree.nodes;
    struct sample_stage *stage = nester->stage;
    if (!fits(&function->tree, depth))
        return fail(nester->error, ERROR_UNSUPPORTED,
                    "nesting the contexts would inline calls more than %d deep", MAX_INLINE_DEPTH);
    size_t start = stage->nodes.count;
    struct sample_node node = {depth ? call->location : 0, root->count,
                               name_like(nester->names, call->leaf, root->name),
                               .depth = (uint16_t)depth, .kind = NODE_FUNCTION};
    node.attributes =
        !depth ? nester->models[call->leaf->id]->attributes
               : root->attributes | (nester->copies_to_base ? ATTRIBUTE_COPIED_TO_BASE : 0);
    bool ok = node.name &&
              (depth ? sample_stage_push(stage, node)
                     : sample_stage_begin(stage, node.name, 0, node_head(root), function->input));

    const struct call *first = nester->calls + nester->first_call[call->callee], *next = first;
    const struct call *end = nester->calls + nester->first_call[call->callee + 1];
    struct sample_body body = node_body(root);
    uint64_t removed = 0;
    NODES_FOR (line, body.lines, body.callees)
        ok = ok && stage_line(nester, line, depth, &next, end, &removed);
    if (!ok || !sample_stage_graft(stage, body.callees, body.end, depth))
        return fail_memory(nester->error);
    for (next = first; next < end; next++) {
        size_t callee = stage->nodes.count;
        if (!stage_call(nester, next, depth + 1))
            return false;
        node.count = saturating_add(node.count, stage->nodes.items[callee].count);
    }
    node.count -= MIN(node.count, removed);
    stage->nodes.items[start] = node;
    return true;
}

static uint64_t frame_key(const struct sample_name *context, size_t index) {
    const struct sample_name *function = context->frames[index].function;
    uint64_t call = index ? context->frames[index - 1].location : 0;
    return (function->is_md5 ? function->md5 : name_hash(function->text)) +
           33 * (call << 32 | call >> 32);
}

// LLVM visits callees before their caller, and siblings in the order of a hash.
static bool is_visited_before(const struct sample_name *a, const struct sample_name *b) {
    for (size_t i = 0; i < MIN(a->frame_count, b->frame_count); i++)
        if (a->frames[i].function != b->frames[i].function ||
            (i && a->frames[i - 1].location != b->frames[i - 1].location))
            return frame_key(a, i) != frame_key(b, i) ? frame_key(a, i) < frame_key(b, i)
                                                      : name_compare(a, b) < 0;
    return a->frame_count > b->frame_count;
}

static bool becomes_function(const struct nester *nester, const struct call *call) {
    return nester->copies_to_base || call->caller == NO_CALLER;
}

// A function that is made of several contexts has the attributes of the one that LLVM takes.
static bool choose_models(struct nester *nester, size_t count) {
    nester->models = array_allocate_zeroed(nester->names->count, sizeof *nester->models);
    for (const struct call *call = nester->calls; nester->models && count--; call++) {
        const struct sample_node *root = nester->functions[call->callee].tree.nodes;
        const struct sample_node **model = &nester->models[call->leaf->id];
        if (becomes_function(nester, call) &&
            (!*model || is_visited_before(root->name, (*model)->name)))
            *model = root;
    }
    return nester->models;
}

bool restructure_nest(const struct sample_sums *sums, bool copies_to_base, struct name_pool *names,
                      struct sample_stage *stage, struct error *error) {
    struct nester nester = {sums->functions.items, names, stage, error,
                            .copies_to_base = copies_to_base};
    bool ok = (link_calls(&nester, sums) && choose_models(&nester, sums->functions.count)) ||
              fail_memory(error);
    for (size_t i = 0; ok && i < sums->functions.count; i++)
        if (becomes_function(&nester, &nester.calls[i]))
            ok = stage_call(&nester, &nester.calls[i], 0);
    free(nester.calls);
    free(nester.models);
    free(nester.first_call);
    return ok;
}
