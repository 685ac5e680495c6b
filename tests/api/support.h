// What the library's tests share. Like them, it sees only the public header.
#pragma once

#include <profmerge.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal(call, PROFMERGE_OK)
#define assert_holds(text, part) assert_non_null(strstr(text, part))
#define OPTIONS(...) \
    (&(struct profmerge_options){.size = sizeof(struct profmerge_options), __VA_ARGS__})

// A function named `tally` that ran once.
#define ONE_RUN ":ir\ntally\n7\n1\n1\n"

struct bytes {
    void *data;
    size_t size;
};

// For cmocka_run_group_tests: makes testdata the working directory.
int enter_testdata(void **state);

// Release the data with free().
struct bytes load(const char *path);

struct profmerge_merger *create(const struct profmerge_options *options);
enum profmerge_status add_text(struct profmerge_merger *merger, const char *text, uint64_t weight);
// Finishes, writes and destroys. Release the data with profmerge_free().
struct bytes conclude(struct profmerge_merger *merger);
// Releases both.
void assert_same_result(struct bytes a, struct bytes b);

// The sum of all counters in a finished merger; UINT64_MAX after any failure. For any thread.
uint64_t total_of(struct profmerge_merger *merger);
