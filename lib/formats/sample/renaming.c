#include "formats/sample/renaming.h"

#include "formats/sample/usage.h"
#include "profile/name_hash.h"

bool renaming_init(struct renaming *renaming, const struct sample_sums *sums,
                   struct name_pool *names, struct pool *pool) {
    *renaming = (struct renaming){names, .limit = names->count};
    renaming->new_names = array_allocate_zeroed(renaming->limit, sizeof *renaming->new_names);
    return renaming->new_names && names_in_use(sums->functions.items, sums->functions.count, true,
                                               names, pool, &renaming->used);
}

void renaming_deinit(struct renaming *renaming) {
    vec_free(&renaming->used);
    vec_free(&renaming->frames);
    free(renaming->new_names);
}

// If two symbols have one hash, the choice must not depend on their order.
static bool plan(struct renaming *renaming, const struct sample_name *old,
                 const struct sample_name *fresh) {
    if (!old || !fresh)
        return false;
    if (old->id < renaming->limit) {
        const struct sample_name **planned = &renaming->new_names[old->id];
        if (!*planned || name_compare(fresh, *planned) < 0)
            *planned = fresh;
        renaming->changes_something = true;
    }
    return true;
}

bool renaming_remap(struct renaming *renaming, const void *argument) {
    const struct remapping *remapping = argument;
    struct name_pool *names = renaming->names;
    for (size_t i = 0; i < remapping->new_names.count; i++) {
        struct str old = remapping->old_names.strings.items[i];
        const struct sample_name *fresh = name_of_symbol(names, remapping->new_names.items[i].name);
        if (!plan(renaming, name_of_symbol(names, old), fresh) ||
            (names->has_md5 && !plan(renaming, name_of_md5(names, name_hash(old)), fresh)))
            return false;
    }
    return true;
}

static bool pair_with_hashes(struct renaming *renaming, bool to_hashes) {
    enum { GROUP = 256 };
    for (size_t next = 0; next < renaming->used.count;) {
        const struct sample_name *symbols[GROUP];
        struct str texts[GROUP];
        uint64_t hashes[GROUP];
        size_t count = 0;
        for (; next < renaming->used.count && count < GROUP; next++) {
            symbols[count] = renaming->used.items[next];
            texts[count] = symbols[count]->text;
            count += !symbols[count]->is_md5;
        }
        name_hash_many(texts, count, hashes);
        for (size_t i = 0; i < count; i++) {
            const struct sample_name *hash = name_of_md5(renaming->names, hashes[i]);
            if (!(to_hashes ? plan(renaming, symbols[i], hash) : plan(renaming, hash, symbols[i])))
                return false;
        }
    }
    return true;
}

bool renaming_unhash(struct renaming *renaming, const void *unused) {
    (void)unused;
    return pair_with_hashes(renaming, false);
}

bool renaming_hash(struct renaming *renaming, const void *unused) {
    (void)unused;
    return pair_with_hashes(renaming, true);
}

static const struct sample_name *new_symbol(const struct renaming *renaming,
                                            const struct sample_name *name) {
    const struct sample_name *fresh = renaming->new_names[name->id];
    return fresh ? name_like(renaming->names, fresh, name) : name;
}

static const struct sample_name *new_name(struct renaming *renaming,
                                          const struct sample_name *name) {
    if (!name->frame_count)
        return new_symbol(renaming, name);
    renaming->frames.count = 0;
    if (!vec_append(&renaming->frames, name->frames, name->frame_count))
        return NULL;
    VEC_FOR (frame, &renaming->frames)
        frame->function = new_symbol(renaming, frame->function);
    return name_like(renaming->names,
                     name_of_context(renaming->names, renaming->frames.items, name->frame_count),
                     name);
}

bool renaming_stage(struct renaming *renaming, const struct sample_sums *sums,
                    struct sample_stage *stage) {
    VEC_FOR (function, &sums->functions) {
        size_t start = stage->nodes.count;
        if (!sample_stage_copy(stage, &function->tree,
                               new_name(renaming, function->tree.nodes->name), function->input))
            return false;
        for (size_t i = start + 1; i < stage->nodes.count; i++) {
            const struct sample_name **name = &stage->nodes.items[i].name;
            if (*name && !(*name = new_name(renaming, *name)))
                return false;
        }
    }
    return true;
}
