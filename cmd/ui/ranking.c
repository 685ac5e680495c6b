#include "ui/ranking.h"

static int compare_ranks(const void *left, const void *right) {
    const struct ranked *a = left, *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->arrival, b->arrival);
}

void ranking_finish(struct ranking *ranking) {
    vec_sort(&ranking->list, compare_ranks);
    ranking->list.count = (size_t)MIN(ranking->list.count, ranking->limit);
}

// Drops those that can no longer win, and their names with them.
static void prune(struct ranking *ranking) {
    ranking_finish(ranking);
    struct arena names = {0};
    VEC_FOR (ranked, &ranking->list) {
        ranked->name.data = arena_copy(&names, ranked->name);
        ranking->failed |= !ranked->name.data;
        ranking->bar = ranked->count;
    }
    arena_free(&ranking->names);
    ranking->names = names;
    ranking->is_full = true;
}

void ranking_admit(struct ranking *ranking, struct str name, uint64_t count) {
    struct ranked ranked = {
        {arena_copy(&ranking->names, name), name.size}, count, ranking->arrivals++};
    ranking->failed |= !ranked.name.data || !vec_push(&ranking->list, ranked);
    if (!ranking->failed && ranking->list.count / 2 > ranking->limit)
        prune(ranking);
    if (ranking->failed)
        ranking->list.count = 0;
}

void ranking_free(struct ranking *ranking) {
    vec_free(&ranking->list);
    arena_free(&ranking->names);
}
