#include "profile/histogram.h"

const uint32_t DEFAULT_CUTOFFS[DEFAULT_CUTOFF_COUNT] = {
    10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
    800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999,
};

void histogram_absorb(struct histogram *into, const struct histogram *from) {
    for (size_t count = 0; count < HISTOGRAM_SMALL; count++)
        into->small[count] += from->small[count];
    into->failed |= from->failed || !vec_append(&into->large, from->large.items, from->large.count);
}

void histogram_free(struct histogram *histogram) {
    vec_free(&histogram->large);
}

// A radix sort, over only the bytes that some count uses.
static bool sort_ascending(uint64_t *items, size_t count) {
    uint64_t *spare = array_allocate(count, sizeof *spare), *from = items, *to = spare, used = 0;
    if (!spare)
        return false;
    for (size_t i = 0; i < count; i++)
        used |= items[i];
    for (unsigned shift = 0; shift < 64 && used >> shift; shift += 8) {
        size_t places[257] = {0};
        for (size_t i = 0; i < count; i++)
            places[(from[i] >> shift & 255) + 1]++;
        for (size_t digit = 0; digit < 256; digit++)
            places[digit + 1] += places[digit];
        for (size_t i = 0; i < count; i++)
            to[places[from[i] >> shift & 255]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
    return true;
}

// Goes through the distinct counts from the largest down.
struct descent {
    const struct histogram *histogram;
    size_t large_left, small_left;
};

static bool descend(struct descent *descent, uint64_t *count, uint64_t *times) {
    const uint64_t *large = descent->histogram->large.items;
    if (descent->large_left) {
        *count = large[descent->large_left - 1];
        for (*times = 0; descent->large_left && large[descent->large_left - 1] == *count; ++*times)
            descent->large_left--;
        return true;
    }
    while (descent->small_left) {
        *times = descent->histogram->small[--descent->small_left];
        if (*times) {
            *count = descent->small_left;
            return true;
        }
    }
    return false;
}

bool histogram_cut(struct histogram *histogram, uint64_t total, const uint32_t *cutoffs,
                   size_t cutoff_count, struct cutoff_row *rows) {
    if (histogram->failed || !sort_ascending(histogram->large.items, histogram->large.count))
        return false;
    struct descent descent = {histogram, histogram->large.count, HISTOGRAM_SMALL};
    uint64_t sum = 0, taken = 0, count = 0, times;
    for (size_t i = 0; i < cutoff_count; i++) {
        // floor(total * cutoff / scale), exactly, in 64 bits.
        uint64_t wanted =
            total / CUTOFF_SCALE * cutoffs[i] + total % CUTOFF_SCALE * cutoffs[i] / CUTOFF_SCALE;
        while (sum < wanted && descend(&descent, &count, &times)) {
            sum += count * times;
            taken += times;
        }
        rows[i] = (struct cutoff_row){cutoffs[i], count, taken};
    }
    return true;
}
