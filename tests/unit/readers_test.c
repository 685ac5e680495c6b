#include "formats/instr/reader.h"

#include "formats/families.h"
#include "unit.h"

#include <inttypes.h>
#include <unistd.h>

struct open_profile {
    struct profile_file file;
    struct instr_reader reader;
    struct buffer seen;
};

static void open_profile(struct open_profile *profile, const char *path) {
    *profile = (struct open_profile){0};
    struct error error;
    assert_true(profile_file_open(&profile->file, path, 0, &error));
    assert_true(instr_reader_open(&profile->reader, &profile->file,
                                  &(struct instr_reader_options){0}, &error));
}

static void close_profile(struct open_profile *profile) {
    instr_reader_free(&profile->reader);
    source_free(&profile->file.source);
    buffer_free(&profile->seen);
}

static bool advance(struct open_profile *profile, struct record *record) {
    struct error error;
    enum read_result result = instr_reader_next(&profile->reader, record, &error);
    assert_int_not_equal(result, READ_FAILED);
    return result == READ_MORE;
}

static void note(struct open_profile *profile, const struct record *record) {
    buffer_put(&profile->seen, function_name(record->function));
    buffer_printf(&profile->seen, " %" PRIx64, record->function->hash);
    for (size_t i = 0; i < record->function->shape.counters; i++)
        buffer_printf(&profile->seen, " %" PRIu64, record->counts[i]);
    for (size_t i = 0; i < record->value_count; i++)
        buffer_printf(&profile->seen, " %" PRIx64, record->values[i].value);
}

// Each record is looked at only after the other reader has moved on.
static void check_in_turn(const char *first, const char *second) {
    const char *paths[] = {first, second};
    struct open_profile alone[2], together[2];
    struct record records[2];
    for (int i = 0; i < 2; i++) {
        open_profile(&alone[i], paths[i]);
        while (advance(&alone[i], &records[i]))
            note(&alone[i], &records[i]);
        open_profile(&together[i], paths[i]);
    }
    assert_false(str_equal(buffer_str(&alone[0].seen), buffer_str(&alone[1].seen)));

    for (bool has_record[2] = {true, true}; has_record[0] || has_record[1];) {
        for (int i = 0; i < 2; i++)
            has_record[i] = has_record[i] && advance(&together[i], &records[i]);
        for (int i = 0; i < 2; i++)
            if (has_record[i])
                note(&together[i], &records[i]);
    }
    for (int i = 0; i < 2; i++) {
        assert_true(str_equal(buffer_str(&together[i].seen), buffer_str(&alone[i].seen)));
        close_profile(&alone[i]);
        close_profile(&together[i]);
    }
}

static void indexed_readers_keep_their_own_place(void **state) {
    (void)state;
    // The first has several hashes under one name, where a shared cursor would show.
    check_in_turn("expected/clang22-edited-source.profdata", "expected/clang22-csir.profdata");
}

static void raw_readers_keep_their_own_place(void **state) {
    (void)state;
    check_in_turn("clang22-shared-lib-ir/run1.profraw", "clang22-ppc32-ir/run2.profraw");
}

static void text_readers_keep_their_own_place(void **state) {
    (void)state;
    check_in_turn("faults/hash-lost.proftext", "faults/weight-b.proftext");
}

int main(void) {
    const char *testdata = getenv("PROFMERGE_TESTDATA");
    if (!testdata || chdir(testdata) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indexed_readers_keep_their_own_place),
        cmocka_unit_test(raw_readers_keep_their_own_place),
        cmocka_unit_test(text_readers_keep_their_own_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
