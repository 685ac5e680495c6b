// One index serves two look-ups. A name's first slot is filed under the name's hash, which settles
// almost every search in one probe. Its further slots are filed under their whole identity.
#include "formats/instr/catalog.h"

#include "base/spin.h"
#include "os/os.h"
#include "profile/name_hash.h"

enum { PREFETCH_DISTANCE = 16, MOST_WARMED = 128 << 10 };

void catalog_init(struct catalog *catalog) {
    *catalog = (struct catalog){0};
    os_rwlock_init(&catalog->lock);
}

void catalog_deinit(struct catalog *catalog) {
    pthread_rwlock_destroy(&catalog->lock);
    vec_free(&catalog->slots);
    vec_free(&catalog->names);
    vec_free(&catalog->next_of_name);
    table_free(&catalog->index);
    arena_free(&catalog->text);
}

void placer_shrink(struct placer *placer) {
    vec_free(&placer->slots);
    vec_free(&placer->missing);
    vec_free(&placer->missing_names);
    vec_free(&placer->missing_hashes);
}

static void lock(struct catalog *catalog, int (*attempt)(pthread_rwlock_t *),
                 int (*wait)(pthread_rwlock_t *)) {
    for (struct spin spin = {0}; spin_again(&spin);)
        if (attempt(&catalog->lock) == 0)
            return;
    wait(&catalog->lock);
}

void placer_free(struct placer *placer, struct catalog *catalog) {
    placer_shrink(placer);
    pthread_rwlock_wrlock(&catalog->lock);
    arena_adopt(&catalog->text, &placer->names);
    pthread_rwlock_unlock(&catalog->lock);
}

const struct slot *catalog_hold_slots(struct catalog *catalog) {
    lock(catalog, pthread_rwlock_tryrdlock, pthread_rwlock_rdlock);
    return catalog->slots.items;
}

void catalog_release_slots(struct catalog *catalog) {
    pthread_rwlock_unlock(&catalog->lock);
}

size_t catalog_bytes(struct catalog *catalog) {
    catalog_hold_slots(catalog);
    size_t bytes = catalog->slots.count * sizeof(struct slot) + catalog->name_bytes;
    catalog_release_slots(catalog);
    return bytes;
}

// The run that ends before this slot, which may be a new and empty one. NULL if there is no memory.
static struct run *run_before(run_vec *runs, const struct slot *slot, uint32_t id) {
    struct run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
    if (last && last->first_slot + last->slots == id)
        return last;
    struct run fresh = {.first_slot = id};
    memcpy(fresh.starts, slot->starts, sizeof fresh.starts);
    return vec_push(runs, fresh) ? &runs->items[runs->count - 1] : NULL;
}

bool runs_add_slot(run_vec *runs, const struct slot *slot, uint32_t id) {
    struct run *run = run_before(runs, slot, id);
    if (!run)
        return false;
    run->slots++;
    for (enum space space = 0; space < SPACES; space++)
        run->sizes[space] += shape_extent(&slot->function.shape, space);
    return true;
}

static inline bool same_text(const struct function *a, const struct function *b) {
    return str_equal(function_name(a), function_name(b));
}

// A function's name hash travels beside it. To patch that into a copy, and then copy the whole
// again, would stall on every store before it: a twelfth of the time for a million functions.
static inline bool has_name(const struct slot *slot, const struct function *function,
                            uint64_t name_hash) {
    return slot->function.name_hash == name_hash && same_text(&slot->function, function);
}

// Also gives the first slot of the function's name.
static uint32_t find(const struct catalog *catalog, const struct function *function,
                     uint64_t name_hash, uint32_t *first_of_name) {
    const struct slot *slots = catalog->slots.items;
    *first_of_name = NO_SLOT;
    TABLE_FOR (probe, &catalog->index, name_hash)
        if (probe.id < *first_of_name && has_name(&slots[probe.id], function, name_hash))
            *first_of_name = probe.id;
    if (*first_of_name == NO_SLOT ||
        function_same_structure(&slots[*first_of_name].function, function))
        return *first_of_name;
    TABLE_FOR (probe, &catalog->index, function_identity_hash(function, name_hash))
        if (function_same_structure(&slots[probe.id].function, function) &&
            slots[probe.id].function.name == slots[*first_of_name].function.name)
            return probe.id;
    return NO_SLOT;
}

// The vectors and the index have room.
static bool add(struct catalog *catalog, struct arena *names, const struct function *function,
                uint64_t name_hash, uint32_t first_of_name, struct error *error) {
    uint32_t id = (uint32_t)catalog->slots.count, *next = catalog->next_of_name.items;
    struct slot *slot = &catalog->slots.items[id];
    slot->function = *function;
    slot->function.name_hash = name_hash;
    for (enum space space = 0; space < SPACES; space++)
        if (shape_extent(&function->shape, space) > UINT32_MAX - catalog->sizes[space])
            return fail(error, ERROR_RESOURCES,
                        "the merged profile would pass the limit of 2^32 counters, bitmap bytes "
                        "or value sites");
    if (first_of_name == NO_SLOT) {
        slot->function.name = arena_copy(names, function_name(function));
        if (!slot->function.name)
            return fail_memory(error);
        catalog->name_bytes += function->name_size;
        catalog->names.items[catalog->names.count++] = id;
        next[id] = NO_SLOT;
        table_insert(&catalog->index, name_hash, id);
    } else {
        slot->function.name = catalog->slots.items[first_of_name].function.name;
        next[id] = next[first_of_name];
        next[first_of_name] = id;
        table_insert(&catalog->index, function_identity_hash(function, name_hash), id);
    }
    for (enum space space = 0; space < SPACES; space++) {
        slot->starts[space] = catalog->sizes[space];
        catalog->sizes[space] += shape_extent(&function->shape, space);
    }
    catalog->slots.count = catalog->next_of_name.count = id + 1;
    return true;
}

// Fills placer->slots as far as the catalog allows, and lists the other functions as missing.
static void find_known(const struct catalog *catalog, struct placer *placer,
                       const struct function *functions, size_t count, bool has_hashes) {
    const struct slot *slots = catalog->slots.items;
    size_t known = catalog->slots.count, missing = 0;
    uint32_t expected = placer->expected, first_of_name;
    for (size_t i = 0; i < count; i++) {
        const struct function *function = &functions[i];
        uint32_t id = expected;
        if (id >= known || !function_same_structure(&slots[id].function, function) ||
            !(has_hashes ? has_name(&slots[id], function, function->name_hash)
                         : same_text(&slots[id].function, function))) {
            if (has_hashes && i + PREFETCH_DISTANCE < count)
                table_prefetch(&catalog->index, function[PREFETCH_DISTANCE].name_hash);
            id =
                has_hashes ? find(catalog, function, function->name_hash, &first_of_name) : NO_SLOT;
        }
        placer->slots.items[i] = id;
        if (id == NO_SLOT)
            placer->missing.items[missing++] = (uint32_t)i;
        else
            expected = id + 1;
    }
    placer->missing.count = missing;
}

// A name is hashed before it enters the catalog, so that a match there vouches for a claimed hash.
static bool hash_missing(struct placer *placer, const struct function *functions,
                         enum name_hashes name_hashes, struct error *error) {
    size_t count = placer->missing.count;
    if (!vec_resize(&placer->missing_names, count) || !vec_resize(&placer->missing_hashes, count))
        return fail_memory(error);
    uint64_t *hashes = placer->missing_hashes.items;
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const struct function *function = &functions[placer->missing.items[i]];
        bytes = MIN(bytes + MIN(function->name_size, MOST_WARMED) + 1, MOST_WARMED);
        placer->missing_names.items[i] = function_name(function);
        hashes[i] = function->name_hash;
    }
    // Copying the names is then a small part of the time for which the catalog is locked.
    if (!arena_warm(&placer->names, bytes))
        return fail_memory(error);
    if (name_hashes != NAME_HASHES_RIGHT)
        name_hash_many(placer->missing_names.items, count, hashes);
    for (size_t i = 0; name_hashes == NAME_HASHES_CLAIMED && i < count; i++) {
        placer->impostor = &functions[placer->missing.items[i]];
        if (hashes[i] != placer->impostor->name_hash)
            return fail(error, ERROR_DAMAGED, "a function's name does not match its hash");
    }
    return true;
}

static bool add_missing(struct catalog *catalog, struct placer *placer,
                        const struct function *functions, struct error *error) {
    size_t count = placer->missing.count;
    size_t room = MAX(count, placer->stated - MIN(placer->stated, catalog->slots.count));
    if (!table_reserve(&catalog->index, room) || !vec_reserve(&catalog->slots, room) ||
        !vec_reserve(&catalog->names, room) || !vec_reserve(&catalog->next_of_name, room))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            table_prefetch(&catalog->index, placer->missing_hashes.items[i + PREFETCH_DISTANCE]);
        if (i + 4 < count)
            __builtin_prefetch(&catalog->slots.items[catalog->slots.count + 4], 1);
        const struct function *function = &functions[placer->missing.items[i]];
        uint64_t name_hash = placer->missing_hashes.items[i];
        uint32_t first_of_name, id = find(catalog, function, name_hash, &first_of_name);
        if (id == NO_SLOT) {
            id = (uint32_t)catalog->slots.count;
            if (!add(catalog, &placer->names, function, name_hash, first_of_name, error))
                return false;
        }
        placer->slots.items[placer->missing.items[i]] = id;
    }
    return true;
}

static bool append_runs(const struct catalog *catalog, struct placer *placer, run_vec *runs,
                        struct error *error) {
    const uint32_t *ids = placer->slots.items;
    for (size_t i = 0; i < placer->slots.count;) {
        uint32_t first = ids[i], end = first;
        for (; i < placer->slots.count && ids[i] == end; i++)
            end++;
        struct run *run = run_before(runs, &catalog->slots.items[first], first);
        if (!run)
            return fail_memory(error);
        const uint32_t *ends =
            end < catalog->slots.count ? catalog->slots.items[end].starts : catalog->sizes;
        run->slots = end - run->first_slot;
        for (enum space space = 0; space < SPACES; space++)
            run->sizes[space] = ends[space] - run->starts[space];
        placer->expected = end;
    }
    return true;
}

static bool place(struct catalog *catalog, struct placer *placer, const struct function *functions,
                  size_t count, enum name_hashes name_hashes, run_vec *runs, struct error *error) {
    if (count >= NO_SLOT || !vec_resize(&placer->slots, count) ||
        !vec_resize(&placer->missing, count))
        return fail_memory(error);

    lock(catalog, pthread_rwlock_tryrdlock, pthread_rwlock_rdlock);
    find_known(catalog, placer, functions, count, name_hashes != NAME_HASHES_ABSENT);
    bool ok = placer->missing.count || append_runs(catalog, placer, runs, error);
    pthread_rwlock_unlock(&catalog->lock);
    if (!placer->missing.count)
        return ok;

    if (!hash_missing(placer, functions, name_hashes, error))
        return false;
    lock(catalog, pthread_rwlock_trywrlock, pthread_rwlock_wrlock);
    uint64_t start = clock_nanoseconds();
    ok =
        add_missing(catalog, placer, functions, error) && append_runs(catalog, placer, runs, error);
    placer->exclusive_nanoseconds += clock_nanoseconds() - start;
    pthread_rwlock_unlock(&catalog->lock);
    return ok;
}

// Threads that read shards of one program meet the same new functions at the same time. It is
// quicker for one to add them and the others to follow, than for all to hash them and fight over
// the same cells. Nothing else rests on this, so no thread waits for long.
bool catalog_place(struct catalog *catalog, struct placer *placer, const struct function *functions,
                   size_t count, enum name_hashes name_hashes, run_vec *runs, struct error *error) {
    if (name_hashes != NAME_HASHES_CLAIMED || !count)
        return place(catalog, placer, functions, count, name_hashes, runs, error);
    atomic_bool *is_in_hand =
        &catalog
             ->batches_in_hand[(functions->name_hash >> 32) % COUNT_OF(catalog->batches_in_hand)];
    for (struct spin spin = {0}; atomic_exchange(is_in_hand, true) && spin_again(&spin);)
        continue;
    bool ok = place(catalog, placer, functions, count, name_hashes, runs, error);
    *is_in_hand = false;
    return ok;
}
