#include "formats/sample/totals.h"

static uint64_t digest_name(uint64_t digest, const struct sample_name *name) {
    for (size_t i = 0; i < name->frame_count; i++)
        digest = hash_word(digest_name(digest, name->frames[i].function), name->frames[i].location);
    return hash_word(hash_word(digest, hash_bytes(name->text.data, name->text.size)),
                     name->checksum);
}

// Stands for all of a function's content, in whatever form it came and on any host.
static uint64_t digest_function(const struct sample_function *function) {
    uint64_t digest = 0;
    for (size_t i = 0; i < function->tree.count; i++) {
        const struct sample_node *node = &function->tree.nodes[i];
        uint64_t role = (uint64_t)node->depth << 16 | (uint64_t)node->kind << 8 | node->attributes;
        digest = hash_word(hash_word(hash_word(digest, role), node->location), node->count);
        if (node->name)
            digest = digest_name(digest, node->name);
    }
    return digest;
}

static bool function_total(struct function_totals *totals, const struct sample_function *function,
                           struct buffer *scratch, struct arena *names) {
    const struct sample_node *root = function->tree.nodes;
    struct str name = name_spell(root->name, scratch);
    struct function_total entry = {.name = {arena_copy(names, name), name.size},
                                   .total = root->count,
                                   .digest = digest_function(function),
                                   .first_hash = (uint32_t)totals->hashes.count,
                                   .hash_count = 1,
                                   .is_covered = root->count > 0};
    exact_sum_add(&totals->total, root->count);
    return !scratch->failed && entry.name.data && vec_push(&totals->functions, entry) &&
           vec_push(&totals->hashes, root->name->checksum);
}

bool sample_profile_totals(const struct sample_profile *profile, struct arena *names,
                           struct function_totals *totals) {
    struct buffer scratch = {0};
    bool ok = true;
    VEC_FOR (function, &profile->sums.functions)
        ok = ok && function_total(totals, function, &scratch, names);
    buffer_free(&scratch);
    totals->may_be_sparse = true; // it holds only the functions that a sample hit
    totals->kind = profile->traits & (TRAIT_CONTEXTS | TRAIT_PROBES);
    VEC_FOR (symbol, &profile->symbols.strings)
        totals->other_digest += hash_bytes(symbol->data, symbol->size);
    return ok;
}

struct headline sample_profile_headline(const struct sample_profile *profile) {
    struct headline totals = {.functions = profile->sums.functions.count};
    VEC_FOR (function, &profile->sums.functions) {
        struct line_stats stats = node_line_stats(function->tree.nodes, 0);
        totals.counters += stats.hot_lines;
        totals.total_count = saturating_add(totals.total_count, stats.sum);
        totals.max_count = MAX(totals.max_count, stats.largest);
    }
    return totals;
}
