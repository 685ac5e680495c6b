// A sample sort: splitters deal the names into buckets, and only the buckets that matter are
// sorted. Mangled names share long prefixes, so a bucket is sorted eight bytes at a time.
#include "base/name_sort.h"

#include "base/memory.h"

enum {
    NAMES_PER_BUCKET = 1024,
    MAX_BUCKETS = 256,
    SAMPLES_PER_BUCKET = 4,
    SLICE = 8192,
    FEW = 12,
    KEY_SIZE = 8,
};

struct keyed {
    uint64_t key; // the name's bytes from the current depth on, big-endian, padded with zeros
    struct sort_item item;
};

struct sorter {
    struct sort_item *items, *dealt;
    size_t count, bucket_count;
    const size_t *cuts; // NULL: sort everything
    size_t cut_count;
    struct sort_item splitters[MAX_BUCKETS];
    uint8_t *bucket_of;
    size_t (*places)[MAX_BUCKETS]; // per slice: first its counts, then where its items go
    size_t starts[MAX_BUCKETS + 1];
};

static int compare_from(const struct sort_item *a, const struct sort_item *b, size_t depth) {
    size_t skip = MIN(depth, MIN(a->name_size, b->name_size));
    int order = str_compare((struct str){a->name + skip, a->name_size - skip},
                            (struct str){b->name + skip, b->name_size - skip});
    return order ? order : COMPARE(a->id, b->id);
}

static int compare_keyed(const void *a, const void *b) {
    return compare_from(&((const struct keyed *)a)->item, &((const struct keyed *)b)->item, 0);
}

// Returns false if every name has ended before `depth`.
static bool load_keys(struct keyed *items, size_t count, size_t depth) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const struct sort_item *item = &items[i].item;
        size_t left = item->name_size > depth ? item->name_size - depth : 0;
        uint64_t key = 0;
        if (left >= KEY_SIZE)
            key = load_u64(item->name + depth, !HOST_IS_BIG_ENDIAN);
        else
            for (size_t at = 0; at < left; at++)
                key |= (uint64_t)(uint8_t)item->name[depth + at] << (56 - 8 * at);
        items[i].key = key;
        any |= left > 0;
    }
    return any;
}

static void insertion_sort(struct keyed *items, size_t count, size_t depth) {
    for (size_t i = 1; i < count; i++) {
        struct keyed moving = items[i];
        size_t at = i;
        for (; at > 0; at--) {
            const struct keyed *before = &items[at - 1];
            if (before->key != moving.key ? before->key < moving.key
                                          : compare_from(&before->item, &moving.item, depth) < 0)
                break;
            items[at] = *before;
        }
        items[at] = moving;
    }
}

// Moves the items with a key below `limit` to the front, without branching, and counts them.
static size_t move_below(struct keyed *items, size_t count, uint64_t limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        struct keyed item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item.key < limit;
    }
    return below;
}

// A three-way quicksort on the keys. `budget` bounds the recursion that bad pivots could cause.
static void sort_keyed(struct keyed *items, size_t count, size_t depth, unsigned budget) {
    while (count > FEW) {
        if (!budget) {
            qsort(items, count, sizeof *items, compare_keyed);
            return;
        }
        uint64_t a = items[count / 4].key, b = items[count / 2].key, c = items[count * 3 / 4].key;
        uint64_t pivot = MAX(MIN(a, b), MIN(MAX(a, b), c));
        size_t less = move_below(items, count, pivot), rest = count - less;
        size_t equal = pivot == UINT64_MAX ? rest : move_below(items + less, rest, pivot + 1);
        sort_keyed(items, less, depth, budget - 1);
        sort_keyed(items + less + equal, rest - equal, depth, budget - 1);
        items += less;
        count = equal;
        depth += KEY_SIZE;
        if (!load_keys(items, count, depth))
            budget = 0;
    }
    insertion_sort(items, count, depth);
}

static bool sort_serially(const struct sort_item *from, size_t count, struct sort_item *to,
                          struct error *error) {
    struct keyed *keyed = array_allocate(count, sizeof *keyed);
    if (!keyed)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        keyed[i].item = from[i];
    load_keys(keyed, count, 0);
    sort_keyed(keyed, count, 0, 64);
    for (size_t i = 0; i < count; i++)
        to[i] = keyed[i].item;
    free(keyed);
    return true;
}

static bool choose_splitters(struct sorter *sorter, struct error *error) {
    struct sort_item sample[MAX_BUCKETS * SAMPLES_PER_BUCKET];
    size_t size = sorter->bucket_count * SAMPLES_PER_BUCKET;
    for (size_t i = 0; i < size; i++)
        sample[i] = sorter->items[i * (sorter->count / size)];
    if (!sort_serially(sample, size, sample, error))
        return false;
    for (size_t i = 0; i < sorter->bucket_count; i++)
        sorter->splitters[i] = sample[i * SAMPLES_PER_BUCKET];
    return true;
}

static bool classify_slice(void *argument, size_t slice, struct error *error) {
    (void)error;
    enum { GROUP = 16 };
    struct sorter *sorter = argument;
    size_t end = MIN((slice + 1) * SLICE, sorter->count);
    // The searches of a group advance together, so that their comparisons overlap.
    for (size_t first = slice * SLICE; first < end; first += GROUP) {
        size_t count = MIN(GROUP, end - first), buckets[GROUP] = {0};
        for (size_t step = sorter->bucket_count / 2; step; step /= 2)
            for (size_t i = 0; i < count; i++)
                buckets[i] += step * (compare_from(&sorter->items[first + i],
                                                   &sorter->splitters[buckets[i] + step], 0) >= 0);
        for (size_t i = 0; i < count; i++) {
            sorter->bucket_of[first + i] = (uint8_t)buckets[i];
            sorter->places[slice][buckets[i]]++;
        }
    }
    return true;
}

static void place_slices(struct sorter *sorter, size_t slices) {
    size_t place = 0;
    for (size_t bucket = 0; bucket < sorter->bucket_count; bucket++) {
        for (size_t slice = 0; slice < slices; slice++) {
            size_t count = sorter->places[slice][bucket];
            sorter->places[slice][bucket] = place;
            place += count;
        }
        sorter->starts[bucket + 1] = place;
    }
}

static bool deal_slice(void *argument, size_t slice, struct error *error) {
    (void)error;
    struct sorter *sorter = argument;
    for (size_t i = slice * SLICE; i < MIN((slice + 1) * SLICE, sorter->count); i++)
        sorter->dealt[sorter->places[slice][sorter->bucket_of[i]]++] = sorter->items[i];
    return true;
}

static bool finish_bucket(void *argument, size_t bucket, struct error *error) {
    struct sorter *sorter = argument;
    size_t start = sorter->starts[bucket], end = sorter->starts[bucket + 1];
    bool matters = !sorter->cuts;
    for (size_t i = 0; sorter->cuts && i < sorter->cut_count; i++)
        matters |= sorter->cuts[i] > start && sorter->cuts[i] < end;
    if (matters)
        return sort_serially(sorter->dealt + start, end - start, sorter->items + start, error);
    memcpy(sorter->items + start, sorter->dealt + start, (end - start) * sizeof *sorter->items);
    return true;
}

bool name_partition(struct sort_item *items, size_t count, const size_t *cuts, size_t cut_count,
                    struct pool *pool, struct error *error) {
    struct sorter sorter = {items, .count = count, .bucket_count = 1, .cuts = cuts,
                            .cut_count = cut_count};
    // Where few buckets will be sorted, dealing is most of the work, and fewer make it quicker.
    size_t most = cuts ? MAX_BUCKETS / 4 : MAX_BUCKETS;
    while (sorter.bucket_count < MIN(count / NAMES_PER_BUCKET / (cuts ? 2 : 1), most))
        sorter.bucket_count *= 2;
    if (sorter.bucket_count == 1)
        return sort_serially(items, count, items, error);

    size_t slices = (count + SLICE - 1) / SLICE;
    sorter.dealt = array_allocate(count, sizeof *sorter.dealt);
    sorter.bucket_of = array_allocate(count, sizeof *sorter.bucket_of);
    sorter.places = array_allocate_zeroed(slices, sizeof *sorter.places);
    bool ok = ((sorter.dealt && sorter.bucket_of && sorter.places) || fail_memory(error)) &&
              choose_splitters(&sorter, error) &&
              pool_run(pool, slices, classify_slice, &sorter, error);
    if (ok)
        place_slices(&sorter, slices);
    ok = ok && pool_run(pool, slices, deal_slice, &sorter, error) &&
         pool_run(pool, sorter.bucket_count, finish_bucket, &sorter, error);
    free(sorter.dealt);
    free(sorter.bucket_of);
    free(sorter.places);
    return ok;
}

bool name_sort(struct sort_item *items, size_t count, struct pool *pool, struct error *error) {
    return name_partition(items, count, NULL, 0, pool, error);
}
