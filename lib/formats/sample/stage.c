#include "formats/sample/stage.h"

static bool add_piece(struct sample_stage *stage, const struct sample_name *name, uint32_t input) {
    return name && vec_push(&stage->pieces,
                            (struct sample_piece){name->plain, stage->nodes.count, .input = input});
}

bool sample_stage_begin(struct sample_stage *stage, const struct sample_name *name, uint64_t total,
                        uint64_t head, uint32_t input) {
    struct sample_node start[] = {{.count = total, .name = name, .kind = NODE_FUNCTION},
                                  {.count = head, .depth = 1, .kind = NODE_HEAD}};
    return add_piece(stage, name, input) && vec_append(&stage->nodes, start, COUNT_OF(start));
}

bool sample_stage_copy(struct sample_stage *stage, const struct sample_tree *tree,
                       const struct sample_name *name, uint32_t input) {
    size_t start = stage->nodes.count;
    if (!add_piece(stage, name, input) || !vec_append(&stage->nodes, tree->nodes, tree->count))
        return false;
    stage->nodes.items[start].name = name;
    return true;
}

bool sample_stage_graft(struct sample_stage *stage, const struct sample_node *first,
                        const struct sample_node *end, int levels) {
    if (!vec_reserve(&stage->nodes, (size_t)(end - first)))
        return false;
    for (; first < end; first++) {
        struct sample_node *copy = &stage->nodes.items[stage->nodes.count++];
        *copy = *first;
        copy->depth = (uint16_t)(copy->depth + levels);
    }
    return true;
}

static int compare_siblings(const void *a, const void *b) {
    return node_compare(a, b);
}

void sample_stage_sort_targets(struct sample_stage *stage, size_t count) {
    if (count > 1)
        qsort(stage->nodes.items + stage->nodes.count - count, count, sizeof *stage->nodes.items,
              compare_siblings);
}

void sample_stage_free(struct sample_stage *stage) {
    vec_free(&stage->nodes);
    vec_free(&stage->pieces);
}
