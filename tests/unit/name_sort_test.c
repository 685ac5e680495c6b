#include "base/name_sort.h"

#include "unit.h"

#include <stdlib.h>

enum { COUNT = 20000, LONGEST = 40 };

static char text[COUNT][LONGEST];
static struct sort_item items[COUNT], sorted[COUNT];

static int compare_items(const void *left, const void *right) {
    const struct sort_item *a = left, *b = right;
    int order =
        str_compare((struct str){a->name, a->name_size}, (struct str){b->name, b->name_size});
    return order ? order : COMPARE(a->id, b->id);
}

// Long shared prefixes, NUL and high bytes, repeats, and names that are prefixes of others.
static void make_names(size_t count) {
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < LONGEST; at++)
            text[i][at] = "a\0\xff"[next_random(&seed) % 8 ? 0 : 1 + next_random(&seed) % 2];
        sorted[i] = items[i] =
            (struct sort_item){text[i], next_random(&seed) % LONGEST, (uint32_t)i};
    }
    qsort(sorted, count, sizeof *sorted, compare_items);
}

static void sorts_as_bytes(void **state) {
    for (size_t count = 0; count <= COUNT; count = 3 * count + 1) {
        make_names(count);
        struct error error;
        assert_true(name_sort(items, count, *state, &error));
        for (size_t i = 0; i < count; i++)
            assert_int_equal(items[i].id, sorted[i].id);
    }
}

static void partition_puts_the_smallest_before_each_cut(void **state) {
    static const size_t cuts[] = {1, 47, 6143, 12287, COUNT - 1};
    make_names(COUNT);
    struct error error;
    assert_true(name_partition(items, COUNT, cuts, COUNT_OF(cuts), *state, &error));
    for (size_t cut = 0; cut < COUNT_OF(cuts); cut++)
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(compare_items(&items[i], &sorted[cuts[cut]]) < 0, i < cuts[cut]);
}

static int start_pool(void **state) {
    *state = pool_create(3);
    return !*state;
}

static int stop_pool(void **state) {
    pool_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_as_bytes),
        cmocka_unit_test(partition_puts_the_smallest_before_each_cut),
    };
    return cmocka_run_group_tests(tests, start_pool, stop_pool);
}
