#include "support.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int enter_testdata(void **state) {
    (void)state;
    const char *testdata = getenv("PROFMERGE_TESTDATA");
    return testdata ? chdir(testdata) : -1;
}

struct bytes load(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    struct bytes bytes = {malloc((size_t)status.st_size + 1), (size_t)status.st_size};
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(bytes.data, 1, bytes.size, file), bytes.size);
    fclose(file);
    return bytes;
}

struct profmerge_merger *create(const struct profmerge_options *options) {
    struct profmerge_merger *merger;
    assert_ok(profmerge_merger_create(options, &merger, NULL));
    return merger;
}

enum profmerge_status add_text(struct profmerge_merger *merger, const char *text, uint64_t weight) {
    return profmerge_merger_add_memory(merger, text, strlen(text), NULL, weight, NULL);
}

struct bytes conclude(struct profmerge_merger *merger) {
    struct bytes result;
    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_ok(profmerge_merger_write_memory(merger, &result.data, &result.size, NULL));
    profmerge_merger_destroy(merger);
    return result;
}

void assert_same_result(struct bytes a, struct bytes b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
    profmerge_free(a.data);
    profmerge_free(b.data);
}

uint64_t total_of(struct profmerge_merger *merger) {
    struct bytes result;
    struct profmerge_reader *reader = NULL;
    const struct profmerge_record *record;
    uint64_t total = 0;
    bool ok = !profmerge_merger_write_memory(merger, &result.data, &result.size, NULL) &&
              !profmerge_reader_open_memory(result.data, result.size, &reader, NULL);
    while (ok && (ok = !profmerge_reader_next(reader, &record, NULL)) && record)
        for (size_t i = 0; i < record->counter_count; i++)
            total += record->counters[i];
    profmerge_reader_close(reader);
    profmerge_free(result.data);
    return ok ? total : UINT64_MAX;
}
