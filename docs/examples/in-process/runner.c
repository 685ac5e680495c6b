// A test runner that merges its own counters after each case. No raw profile reaches the disk.
#include <inttypes.h>
#include <profmerge.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From Clang's profile run-time library.
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *buffer);
void __llvm_profile_reset_counters(void);
// Defining this keeps that library from writing default.profraw at exit.
int __llvm_profile_runtime;

static struct profmerge_error error;

static void check(enum profmerge_status status) {
    if (status != PROFMERGE_OK) {
        fprintf(stderr, "runner: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

unsigned fibonacci(unsigned n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static void add_counters(struct profmerge_merger *merger, const char *name) {
    size_t size = __llvm_profile_get_size_for_buffer();
    char *raw = malloc(size);
    if (!raw || __llvm_profile_write_buffer(raw) != 0) {
        fputs("runner: cannot take the counters\n", stderr);
        exit(EXIT_FAILURE);
    }
    check(profmerge_merger_add_memory(merger, raw, size, name, 1, &error));
    free(raw);
}

static void print_calls(const char *path, const char *function) {
    struct profmerge_reader *reader;
    const struct profmerge_record *record;
    check(profmerge_reader_open_file(path, &reader, &error));
    while (check(profmerge_reader_next(reader, &record, &error)), record)
        if (strcmp(record->name, function) == 0)
            printf("%s was called %" PRIu64 " times\n", function, record->counters[0]);
    profmerge_reader_close(reader);
}

int main(void) {
    static const struct {
        const char *name;
        unsigned n, expected;
    } cases[] = {{"first", 1, 1}, {"small", 5, 5}, {"large", 20, 6765}};

    struct profmerge_options options = {.size = sizeof options, .flags = PROFMERGE_SPARSE};
    struct profmerge_merger *merger;
    check(profmerge_merger_create(&options, &merger, &error));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        __llvm_profile_reset_counters();
        printf("%s: %s\n", cases[i].name,
               fibonacci(cases[i].n) == cases[i].expected ? "ok" : "bad");
        add_counters(merger, cases[i].name);
    }

    check(profmerge_merger_finish(merger, &error));
    const struct profmerge_notice *notice;
    for (size_t i = 0; (notice = profmerge_merger_notice(merger, i)); i++)
        fprintf(stderr, "runner: %s\n", notice->message);
    check(profmerge_merger_write_file(merger, "runner.profdata", &error));
    profmerge_merger_destroy(merger);

    print_calls("runner.profdata", "fibonacci");
    return EXIT_SUCCESS;
}
