#include "support.h"

static struct profmerge_reader *open_text(const char *text) {
    struct profmerge_reader *reader;
    assert_ok(profmerge_reader_open_memory(text, strlen(text), &reader, NULL));
    return reader;
}

static const struct profmerge_record *next(struct profmerge_reader *reader) {
    const struct profmerge_record *record;
    assert_ok(profmerge_reader_next(reader, &record, NULL));
    return record;
}

static const char EVERY_PART[] = ":ir\n:entry_first\n"
                                 "main\n7\n2\n10\n20\n$2\n0x3\n0x80\n"
                                 "2\n"
                                 "0\n2\n0\n2\nmain:5\n** External Symbol **:4\n"
                                 "1\n1\n1\n64:9\n";
// The MD5 digest of "main" begins fa d5 8d e7 36 64 95 db.
static const uint64_t MAIN_HASH = UINT64_C(0xdb956436e78dd5fa);

static void check_every_part(struct profmerge_reader *reader, enum profmerge_format format) {
    const struct profmerge_profile *profile = profmerge_reader_profile(reader);
    assert_int_equal(profile->format, format);
    assert_int_equal(profile->flags, PROFMERGE_PROFILE_IR | PROFMERGE_PROFILE_ENTRY_FIRST);
    const struct profmerge_record *record = next(reader);
    assert_string_equal(record->name, "main");
    assert_true(record->name_size == 4 && record->name_hash == MAIN_HASH && record->hash == 7);
    assert_true(record->counter_count == 2 && record->bitmap_size == 2 && record->site_count == 3);
    assert_memory_equal(record->counters, ((uint64_t[]){10, 20}), 16);
    assert_memory_equal(record->bitmap, "\x03\x80", 2);

    const struct profmerge_site *sites = record->sites;
    assert_true(sites[0].kind == PROFMERGE_VALUE_CALL_TARGET && sites[0].value_count == 0);
    assert_true(sites[1].kind == PROFMERGE_VALUE_CALL_TARGET && sites[1].value_count == 2);
    assert_memory_equal(sites[1].values, ((uint64_t[]){MAIN_HASH, 5, 0, 4}), 32);
    assert_true(sites[2].kind == PROFMERGE_VALUE_MEMOP_SIZE && sites[2].value_count == 1);
    assert_memory_equal(sites[2].values, ((uint64_t[]){64, 9}), 16);
    assert_null(next(reader));
    assert_null(next(reader));
    profmerge_reader_close(reader);
}

static void text_and_indexed_records_have_every_part(void **state) {
    (void)state;
    check_every_part(open_text(EVERY_PART), PROFMERGE_FORMAT_TEXT);

    struct profmerge_merger *merger = create(OPTIONS(.llvm_release = 22));
    assert_ok(add_text(merger, EVERY_PART, 1));
    struct bytes indexed = conclude(merger);
    struct profmerge_reader *reader;
    assert_ok(profmerge_reader_open_memory(indexed.data, indexed.size, &reader, NULL));
    assert_int_equal(profmerge_reader_profile(reader)->version, 13);
    check_every_part(reader, PROFMERGE_FORMAT_INDEXED);
    profmerge_free(indexed.data);
}

// A sum over all that a profile holds, whatever its order.
static uint64_t digest_of(struct profmerge_reader *reader) {
    uint64_t digest = 0;
    for (const struct profmerge_record *record; (record = next(reader));) {
        uint64_t key = record->name_hash + record->hash + strlen(record->name);
        for (size_t i = 0; i < record->counter_count; i++)
            digest += (key + i) * record->counters[i];
        for (size_t i = 0; i < record->site_count; i++)
            for (size_t j = 0; j < record->sites[i].value_count; j++)
                digest +=
                    (key + i + record->sites[i].values[j].value) * record->sites[i].values[j].count;
    }
    profmerge_reader_close(reader);
    return digest;
}

static void raw_records_add_up_to_what_llvm_merged(void **state) {
    (void)state;
    const char *const runs[] = {"clang22-ir/run1.profraw", "clang22-ir/run2.profraw",
                                "clang22-ir/run3.profraw"};
    struct profmerge_reader *reader;
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_ok(profmerge_reader_open_file(runs[i], &reader, NULL));
        assert_int_equal(profmerge_reader_profile(reader)->format, PROFMERGE_FORMAT_RAW);
        assert_int_equal(profmerge_reader_profile(reader)->version, 10);
        digest += digest_of(reader);
    }
    assert_int_not_equal(digest, 0);
    assert_ok(profmerge_reader_open_file("expected/clang22-ir.profdata", &reader, NULL));
    assert_int_equal(digest_of(reader), digest);
}

static void compressed_memory_is_read_and_merged(void **state) {
    (void)state;
    // A gzip stream of ONE_RUN.
    static const uint8_t packed[] = {0x1f, 0x8b, 0x08, 0x00, 0x00, 0x00, 0x00, 0x00, 0x02,
                                     0x03, 0xb3, 0xca, 0x2c, 0xe2, 0x2a, 0x49, 0xcc, 0xc9,
                                     0xa9, 0xe4, 0x32, 0xe7, 0x32, 0x04, 0x42, 0x00, 0x1a,
                                     0x9c, 0xb0, 0x0c, 0x10, 0x00, 0x00, 0x00};
    struct profmerge_reader *reader;
    assert_ok(profmerge_reader_open_memory(packed, sizeof packed, &reader, NULL));
    assert_string_equal(next(reader)->name, "tally");
    profmerge_reader_close(reader);

    struct profmerge_merger *merger = create(NULL);
    assert_ok(profmerge_merger_add_memory(merger, packed, sizeof packed, NULL, 3, NULL));
    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_int_equal(total_of(merger), 3);
    profmerge_merger_destroy(merger);
}

static void an_empty_input_has_no_records(void **state) {
    (void)state;
    struct profmerge_reader *reader;
    assert_ok(profmerge_reader_open_memory(NULL, 0, &reader, NULL));
    assert_int_equal(profmerge_reader_profile(reader)->format, PROFMERGE_FORMAT_EMPTY);
    assert_null(next(reader));
    profmerge_reader_close(reader);
}

static void a_failure_names_its_place_and_stays(void **state) {
    (void)state;
    struct profmerge_reader *reader;
    const struct profmerge_record *record;
    struct profmerge_error first, second;
    assert_ok(profmerge_reader_open_file("faults/halfbad.profraw", &reader, NULL));
    while (profmerge_reader_next(reader, &record, &first) == PROFMERGE_OK)
        assert_non_null(record);
    assert_int_equal(profmerge_reader_next(reader, &record, &second), PROFMERGE_DAMAGED);
    assert_null(record);
    assert_string_equal(first.message, second.message);
    assert_holds(first.message, "faults/halfbad.profraw: ");
    assert_holds(first.message, "offset");
    profmerge_reader_close(reader);
}

static void what_cannot_be_opened_gives_no_reader(void **state) {
    (void)state;
    struct profmerge_reader *reader;
    struct profmerge_error error;
    assert_int_equal(profmerge_reader_open_file("absent", &reader, &error), PROFMERGE_FILE);
    assert_string_equal(error.message, "absent: No such file or directory");
    assert_null(reader);
    const char samples[] = "main:10:1\n 1: 10\n";
    assert_int_equal(profmerge_reader_open_memory(samples, strlen(samples), &reader, &error),
                     PROFMERGE_UNSUPPORTED);
    assert_holds(error.message, "sample profile");
    assert_null(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_and_indexed_records_have_every_part),
        cmocka_unit_test(raw_records_add_up_to_what_llvm_merged),
        cmocka_unit_test(compressed_memory_is_read_and_merged),
        cmocka_unit_test(an_empty_input_has_no_records),
        cmocka_unit_test(a_failure_names_its_place_and_stays),
        cmocka_unit_test(what_cannot_be_opened_gives_no_reader),
    };
    return cmocka_run_group_tests(tests, enter_testdata, NULL);
}
