// Fails each of the library's allocations in turn.
#include "support.h"

// When it counts down to zero, that allocation fails. Volatile, since a compiler may take it that
// no allocation touches it.
static volatile size_t countdown;

static bool is_granted(void) {
    return !countdown || --countdown;
}

#define WRAP(type, name, parameters, arguments)               \
    type __real_##name parameters;                            \
    type __wrap_##name parameters;                            \
    type __wrap_##name parameters {                           \
        return is_granted() ? __real_##name arguments : NULL; \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(char *, strdup, (const char *text), (text))

static bool works(enum profmerge_status status) {
    assert_true(status == PROFMERGE_OK || status == PROFMERGE_RESOURCES);
    return status == PROFMERGE_OK;
}

// Goes on after failures, as a caller may. A result must hold just the adds that succeeded.
static void use_merger(struct profmerge_merger *merger, uint64_t raw_total) {
    struct profmerge_error error;
    uint64_t expected = 0;
    if (works(profmerge_merger_add_file(merger, "clang22-ir/run1.profraw", 1, &error)))
        expected += raw_total;
    assert_int_not_equal(profmerge_merger_add_file(merger, "faults/halfbad.profraw", 1, &error),
                         PROFMERGE_OK);
    expected += works(add_text(merger, ONE_RUN, 1));
    works(add_text(merger, "", 1));
    if (works(profmerge_merger_finish(merger, &error))) {
        uint64_t total = total_of(merger);
        assert_int_equal(total == UINT64_MAX ? total_of(merger) : total, expected);
    }
    if (!works(profmerge_merger_reset(merger, &error))) {
        assert_int_equal(add_text(merger, ONE_RUN, 1), PROFMERGE_OUT_OF_TURN);
        assert_ok(profmerge_merger_reset(merger, &error));
    }
}

static void a_failed_allocation_is_reported_and_never_miscounts(void **state) {
    (void)state;
    struct profmerge_merger *merger = create(OPTIONS(.threads = 1));
    assert_ok(profmerge_merger_add_file(merger, "clang22-ir/run1.profraw", 1, NULL));
    assert_ok(profmerge_merger_finish(merger, NULL));
    uint64_t raw_total = total_of(merger);
    profmerge_merger_destroy(merger);

    size_t failures = 0;
    do {
        countdown = ++failures;
        if (works(profmerge_merger_create(OPTIONS(.threads = 1, .include = "."), &merger, NULL)))
            use_merger(merger, raw_total);
        profmerge_merger_destroy(merger);
    } while (!countdown);
    countdown = 0;
    assert_true(failures > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_is_reported_and_never_miscounts),
    };
    return cmocka_run_group_tests(tests, enter_testdata, NULL);
}
