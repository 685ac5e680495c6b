#include "instr/conflicts.h"

#define NO_SITE UINT32_MAX

struct contender {
    const struct slot *slot;
    uint64_t total; // of its counters
    uint32_t id;
};

struct resolver {
    struct catalog *catalog;
    struct sums *sums;
    struct remarks *remarks;
    VEC(struct contender) contenders;
    uint32_t *site_targets; // where each site's values go; NULL until some move
};

static uint64_t *counts_of(const struct resolver *resolver, const struct slot *slot) {
    return (uint64_t *)payload_record(&resolver->sums->totals, &slot->function, slot->starts)
        .counts;
}

// By hash, and within one hash the best first.
static int compare_contenders(const void *left, const void *right) {
    const struct contender *a = left, *b = right;
    const struct function *f = &a->slot->function, *g = &b->slot->function;
    int order = COMPARE(f->hash, g->hash);
    order = order ? order : COMPARE(f->shape.is_pseudo, g->shape.is_pseudo);
    order = order ? order : COMPARE(b->total, a->total);
    order = order ? order : COMPARE(g->shape.counters, f->shape.counters);
    order = order ? order : COMPARE(g->shape.bitmap_size, f->shape.bitmap_size);
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        order = order ? order : COMPARE(g->shape.sites[kind], f->shape.sites[kind]);
    return order;
}

static bool redirect_sites(struct resolver *resolver, uint32_t from, uint32_t to, uint32_t count) {
    if (count && !resolver->site_targets) {
        uint32_t sites = resolver->catalog->sizes[SPACE_SITES];
        resolver->site_targets = array_allocate(sites, sizeof *resolver->site_targets);
        if (!resolver->site_targets)
            return false;
        for (uint32_t site = 0; site < sites; site++)
            resolver->site_targets[site] = site;
    }
    for (uint32_t i = 0; i < count; i++)
        resolver->site_targets[from + i] = to == NO_SITE ? NO_SITE : to + i;
    return true;
}

// LLVM's rule for two records: merge the parts in order, and stop at the first that differs in
// size. Only sites go on, kind by kind.
static bool fold(struct resolver *resolver, const struct slot *winner,
                 const struct contender *loser) {
    const struct shape *kept = &winner->function.shape, *lost = &loser->slot->function.shape;
    uint64_t *counts = counts_of(resolver, winner), *other = counts_of(resolver, loser->slot);
    bool counters_agree = kept->counters == lost->counters && kept->is_pseudo == lost->is_pseudo;
    bool adds_counts = counters_agree && !kept->is_pseudo;
    bool adds_bitmap = adds_counts && kept->bitmap_size == lost->bitmap_size;

    if (counters_agree && kept->is_pseudo)
        counts[0] = MAX(counts[0], other[0]);
    for (size_t i = 0; adds_counts && i < kept->counters; i++)
        counts[i] = saturating_add(counts[i], other[i]);
    uint8_t *bitmaps = resolver->sums->totals.bitmaps.items;
    for (size_t i = 0; adds_bitmap && i < kept->bitmap_size; i++)
        bitmaps[winner->starts[SPACE_BITMAPS] + i] |=
            bitmaps[loser->slot->starts[SPACE_BITMAPS] + i];
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++) {
        bool adds_sites = adds_bitmap && kept->sites[kind] == lost->sites[kind];
        uint32_t to = winner->starts[SPACE_SITES] + shape_sites_before(kept, kind);
        uint32_t from = loser->slot->starts[SPACE_SITES] + shape_sites_before(lost, kind);
        if (!redirect_sites(resolver, from, adds_sites ? to : NO_SITE, lost->sites[kind]))
            return false;
    }

    if (adds_counts || !counters_agree)
        remarks_add_finding(resolver->remarks,
                            (struct finding){function_name(&winner->function),
                                             adds_bitmap   ? FINDING_SITE_MISMATCH
                                             : adds_counts ? FINDING_BITMAP_MISMATCH
                                                           : FINDING_COUNTER_MISMATCH,
                                             resolver->sums->first_inputs.items[loser->id]});
    return true;
}

// Relinks the name whose first slot is `*first`, which becomes NO_SLOT if no input fed any.
static bool resolve_name(struct resolver *resolver, uint32_t *first) {
    uint32_t *next = resolver->catalog->next_of_name.items;
    uint32_t *first_inputs = resolver->sums->first_inputs.items;
    resolver->contenders.count = 0;
    for (uint32_t id = *first; id != NO_SLOT; id = next[id]) {
        if (first_inputs[id] == NO_INPUT)
            continue;
        struct contender contender = {&resolver->catalog->slots.items[id], 0, id};
        const uint64_t *counts = counts_of(resolver, contender.slot);
        for (size_t i = 0; i < contender.slot->function.shape.counters; i++)
            contender.total = saturating_add(contender.total, MIN(counts[i], COUNT_LIMIT));
        if (!vec_push(&resolver->contenders, contender))
            return false;
    }
    vec_sort(&resolver->contenders, compare_contenders);

    uint32_t *link = first;
    const struct contender *winner = NULL;
    VEC_FOR (contender, &resolver->contenders) {
        if (!winner || winner->slot->function.hash != contender->slot->function.hash) {
            winner = contender;
            *link = winner->id;
            link = &next[winner->id];
            continue;
        }
        if (!fold(resolver, winner->slot, contender))
            return false;
        first_inputs[winner->id] = MIN(first_inputs[winner->id], first_inputs[contender->id]);
    }
    *link = NO_SLOT;
    return true;
}

static void move_values(value_vec *values, const uint32_t *site_targets) {
    size_t kept = 0;
    VEC_FOR (value, values) {
        value->site = site_targets[value->site];
        if (value->site != NO_SITE)
            values->items[kept++] = *value;
    }
    values->count = kept;
}

bool conflicts_resolve(struct catalog *catalog, struct sums *sums, struct remarks *remarks) {
    struct resolver resolver = {catalog, sums, .remarks = remarks};
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < catalog->names.count; i++) {
        uint32_t first = catalog->names.items[i];
        if (catalog->next_of_name.items[first] != NO_SLOT ||
            sums->first_inputs.items[first] == NO_INPUT)
            ok = resolve_name(&resolver, &first);
        if (first != NO_SLOT)
            catalog->names.items[kept++] = first;
    }
    catalog->names.count = kept;
    if (ok && resolver.site_targets)
        move_values(&sums->totals.values, resolver.site_targets);
    vec_free(&resolver.contenders);
    free(resolver.site_targets);
    return ok;
}
