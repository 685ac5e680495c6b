#include "formats/instr/conflicts.h"

#define NO_SITE UINT32_MAX

struct contender {
    const struct slot *slot;
    uint64_t total; // of its counters
    uint32_t id;
};

struct resolver {
    struct catalog *catalog;
    struct instr_sums *sums;
    struct diagnostics *diagnostics;
    VEC(struct contender) contenders;
    uint32_t sites;         // that inputs have fed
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
        uint32_t sites = resolver->sites;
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

static bool counters_agree(const struct shape *a, const struct shape *b) {
    return a->counters == b->counters && a->is_pseudo == b->is_pseudo;
}

static bool bitmaps_agree(const struct shape *kept, const struct shape *other) {
    return kept->bitmap_size == other->bitmap_size || !other->bitmap_size;
}

// Moves a record's values to the sites that `to` has for them, kind by kind, or else drops them.
static bool move_sites(struct resolver *resolver, const struct slot *from, const struct slot *to,
                       bool drops_all) {
    const struct shape *kept = &to->function.shape, *moved = &from->function.shape;
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++) {
        uint32_t target = to->starts[SPACE_SITES] + shape_sites_before(kept, kind);
        bool fits = !drops_all && kept->sites[kind] == moved->sites[kind];
        if (!redirect_sites(resolver, from->starts[SPACE_SITES] + shape_sites_before(moved, kind),
                            fits ? target : NO_SITE, moved->sites[kind]))
            return false;
    }
    return true;
}

// A build without bitmaps, or without some kind of value sites, says nothing against those of
// another. So the winner takes each part that it lacks from the best loser that has one.
static bool complete(struct resolver *resolver, struct slot *winner, const struct contender *losers,
                     const struct contender *end) {
    const struct slot before = *winner;
    struct shape *kept = &winner->function.shape;
    for (const struct contender *loser = losers; loser < end && !kept->is_pseudo; loser++) {
        const struct shape *other = &loser->slot->function.shape;
        if (!counters_agree(kept, other))
            continue;
        if (!kept->bitmap_size) {
            kept->bitmap_size = other->bitmap_size;
            winner->starts[SPACE_BITMAPS] = loser->slot->starts[SPACE_BITMAPS];
        }
        for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
            if (!kept->sites[kind] && bitmaps_agree(kept, other))
                kept->sites[kind] = other->sites[kind];
    }
    if (shape_sites(kept) == shape_sites(&before.function.shape))
        return true;
    uint32_t *sites = &resolver->catalog->sizes[SPACE_SITES];
    winner->starts[SPACE_SITES] = *sites;
    return !__builtin_add_overflow(*sites, shape_sites(kept), sites) &&
           move_sites(resolver, &before, winner, false);
}

// LLVM's rule for two records: merge the parts in order, and stop at the first that differs in
// size. Only sites go on, kind by kind. `met` is the shape that the winner came in.
static bool fold(struct resolver *resolver, const struct slot *winner, const struct shape *met,
                 const struct contender *loser) {
    const struct shape *kept = &winner->function.shape, *lost = &loser->slot->function.shape;
    uint64_t *counts = counts_of(resolver, winner), *other = counts_of(resolver, loser->slot);
    bool is_alike = counters_agree(kept, lost), adds_counts = is_alike && !kept->is_pseudo;
    bool adds_bitmap = adds_counts && bitmaps_agree(kept, lost);

    if (is_alike && kept->is_pseudo)
        counts[0] = MAX(counts[0], other[0]);
    for (size_t i = 0; adds_counts && i < kept->counters; i++)
        counts[i] = saturating_add(counts[i], other[i]);
    uint8_t *bitmaps = resolver->sums->totals.bitmaps.items;
    for (size_t i = 0; adds_bitmap && i < lost->bitmap_size; i++)
        bitmaps[winner->starts[SPACE_BITMAPS] + i] |=
            bitmaps[loser->slot->starts[SPACE_BITMAPS] + i];

    enum finding_kind kind = !adds_counts                            ? FINDING_COUNTER_MISMATCH
                             : met->bitmap_size != lost->bitmap_size ? FINDING_BITMAP_MISMATCH
                                                                     : FINDING_SITE_MISMATCH;
    if (adds_counts || !is_alike)
        diagnostics_add_finding(resolver->diagnostics,
                                (struct finding){function_name(&winner->function), kind,
                                                 resolver->sums->first_inputs.items[loser->id]});
    return move_sites(resolver, loser->slot, winner, !adds_bitmap);
}

// The contenders have one hash, and the best comes first.
static bool resolve_hash(struct resolver *resolver, const struct contender *best,
                         const struct contender *end) {
    uint32_t *first_inputs = resolver->sums->first_inputs.items;
    struct slot *winner = &resolver->catalog->slots.items[best->id];
    const struct shape met = winner->function.shape;
    if (!complete(resolver, winner, best + 1, end))
        return false;
    for (const struct contender *loser = best + 1; loser < end; loser++) {
        if (!fold(resolver, winner, &met, loser))
            return false;
        first_inputs[best->id] = MIN(first_inputs[best->id], first_inputs[loser->id]);
    }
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
    const struct contender *all = resolver->contenders.items;
    for (size_t best = 0, end = 0; best < resolver->contenders.count; best = end) {
        while (end < resolver->contenders.count &&
               all[end].slot->function.hash == all[best].slot->function.hash)
            end++;
        if (!resolve_hash(resolver, all + best, all + end))
            return false;
        *link = all[best].id;
        link = &next[all[best].id];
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

bool conflicts_resolve(struct catalog *catalog, struct instr_sums *sums,
                       struct diagnostics *diagnostics) {
    struct resolver resolver = {catalog, sums, diagnostics, .sites = catalog->sizes[SPACE_SITES]};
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
