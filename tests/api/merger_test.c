#define _GNU_SOURCE
#include "support.h"

#include <stdio.h>
#include <unistd.h>

static const char *const RUNS[] = {"clang22-ir/run1.profraw", "clang22-ir/run2.profraw",
                                   "clang22-ppc32-ir/run1.profraw", "expected/clang22-ir.profdata"};

static struct bytes from_files(void) {
    struct profmerge_merger *merger = create(NULL);
    for (size_t i = 0; i < COUNT_OF(RUNS); i++)
        assert_ok(profmerge_merger_add_file(merger, RUNS[i], i + 1, NULL));
    return conclude(merger);
}

static void memory_is_read_at_any_alignment_and_not_kept(void **state) {
    (void)state;
    struct profmerge_merger *merger = create(NULL);
    for (size_t i = 0; i < COUNT_OF(RUNS); i++) {
        struct bytes file = load(RUNS[i]);
        char *odd = memmove((char *)file.data + 1, file.data, file.size);
        assert_ok(profmerge_merger_add_memory(merger, odd, file.size, NULL, i + 1, NULL));
        explicit_bzero(odd, file.size);
        free(file.data);
    }
    assert_same_result(conclude(merger), from_files());
}

static void many_inputs_stand_or_fall_alone(void **state) {
    (void)state;
    struct bytes file = load(RUNS[1]);
    struct profmerge_input inputs[] = {
        {RUNS[0], .weight = 1},
        {"faults/halfbad.profraw", .weight = 1},
        {NULL, file.data, file.size, .weight = 2},
        {"absent", .weight = 1},
        {RUNS[2], .weight = 3},
        {"memprof", .weight = 1},
        {RUNS[3], .weight = 4},
    };
    const enum profmerge_status statuses[] = {
        [1] = PROFMERGE_DAMAGED, [3] = PROFMERGE_FILE, [5] = PROFMERGE_FILE, [6] = PROFMERGE_OK};
    struct profmerge_merger *merger = create(OPTIONS(.threads = 3));
    struct profmerge_error error;
    assert_int_equal(profmerge_merger_add_many(merger, inputs, COUNT_OF(inputs), &error),
                     PROFMERGE_DAMAGED);
    assert_int_equal(error.status, PROFMERGE_DAMAGED);
    assert_string_equal(error.message, inputs[1].message);
    assert_holds(error.message, "faults/halfbad.profraw: ");
    assert_holds(error.message, "offset");
    assert_string_equal(inputs[3].message, "absent: No such file or directory");
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        assert_int_equal(inputs[i].status, statuses[i]);
        assert_int_equal(!inputs[i].message, statuses[i] == PROFMERGE_OK);
    }
    assert_same_result(conclude(merger), from_files());
    free(file.data);
}

static void a_wild_counter_fails_its_add_unless_its_function_is_skipped(void **state) {
    (void)state;
    struct bytes file = load(RUNS[0]);
    char *raw = file.data;
    enum { HEADER = 128, RECORD = 64, IDS_WORD = 2, RECORDS_WORD = 3, TOP_BYTE = 7 };
    raw[HEADER + (uint8_t)raw[8 * IDS_WORD] + RECORD * (uint8_t)raw[8 * RECORDS_WORD] + TOP_BYTE] =
        2;
    struct profmerge_error error;
    struct profmerge_merger *merger = create(NULL);
    assert_int_equal(profmerge_merger_add_memory(merger, raw, file.size, NULL, 1, &error),
                     PROFMERGE_DAMAGED);
    assert_holds(error.message, "in one function");
    profmerge_merger_destroy(merger);

    merger = create(OPTIONS(.flags = PROFMERGE_SKIP_WILD_FUNCTIONS));
    assert_ok(profmerge_merger_add_memory(merger, raw, file.size, NULL, 1, NULL));
    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_int_equal(profmerge_merger_notice(merger, 0)->kind, PROFMERGE_NOTICE_WARNING);
    assert_holds(profmerge_merger_notice(merger, 0)->message, error.message);
    profmerge_merger_destroy(merger);
    free(file.data);
}

static void a_wrong_argument_adds_nothing(void **state) {
    (void)state;
    struct profmerge_merger *merger = create(NULL);
    struct profmerge_input inputs[] = {{RUNS[0], .weight = 1}, {RUNS[1], .weight = 0}};
    assert_int_equal(profmerge_merger_add_many(merger, inputs, 2, NULL), PROFMERGE_INVALID);
    assert_int_equal(inputs[0].status, PROFMERGE_INVALID);
    assert_int_equal(profmerge_merger_add_file(merger, NULL, 1, NULL), PROFMERGE_INVALID);
    assert_int_equal(profmerge_merger_add_memory(merger, NULL, 8, RUNS[0], 1, NULL),
                     PROFMERGE_INVALID);
    assert_ok(profmerge_merger_add_many(merger, NULL, 0, NULL));
    assert_ok(add_text(merger, ONE_RUN, 5));
    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_int_equal(total_of(merger), 5);
    profmerge_merger_destroy(merger);
}

static void calls_out_of_turn_change_nothing(void **state) {
    (void)state;
    struct profmerge_merger *merger = create(NULL);
    struct profmerge_error error;
    struct bytes result = {merger, 1};
    assert_ok(add_text(merger, ONE_RUN, 2));
    assert_int_equal(profmerge_merger_write_memory(merger, &result.data, &result.size, &error),
                     PROFMERGE_OUT_OF_TURN);
    assert_true(!result.data && !result.size);
    assert_holds(error.message, "has not been finished");
    assert_int_equal(profmerge_merger_write_file(merger, "/dev/null", NULL), PROFMERGE_OUT_OF_TURN);
    assert_int_equal(profmerge_merger_reset(merger, NULL), PROFMERGE_OUT_OF_TURN);

    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_int_equal(add_text(merger, ONE_RUN, 1), PROFMERGE_OUT_OF_TURN);
    assert_int_equal(profmerge_merger_finish(merger, &error), PROFMERGE_OUT_OF_TURN);
    assert_holds(error.message, "is finished");
    assert_int_equal(total_of(merger), 2);
    assert_int_equal(total_of(merger), 2);
    profmerge_merger_destroy(merger);
}

static void a_reset_forgets_the_inputs_and_keeps_the_options(void **state) {
    (void)state;
    char pattern[] = "^tally$";
    struct profmerge_merger *merger = create(OPTIONS(.include = pattern));
    explicit_bzero(pattern, sizeof pattern);
    for (uint64_t weight = 1; weight <= 3; weight++) {
        assert_ok(add_text(merger, ONE_RUN "other\n7\n1\n100\n", weight));
        assert_ok(profmerge_merger_finish(merger, NULL));
        assert_int_equal(total_of(merger), weight);
        assert_ok(profmerge_merger_reset(merger, NULL));
    }
    profmerge_merger_destroy(merger);
}

static void no_inputs_give_a_profile_without_records(void **state) {
    (void)state;
    for (uint32_t encoding = 0; encoding <= PROFMERGE_ENCODING_BINARY; encoding++) {
        struct profmerge_merger *merger = create(OPTIONS(.encoding = encoding));
        assert_ok(profmerge_merger_finish(merger, NULL));
        assert_int_equal(total_of(merger), 0);
        profmerge_merger_destroy(merger);
        merger = create(OPTIONS(.flags = PROFMERGE_ONLY_SAMPLED, .encoding = encoding));
        struct bytes samples = conclude(merger);
        assert_true(samples.data && (samples.size == 0) == (encoding == PROFMERGE_ENCODING_TEXT));
        profmerge_free(samples.data);
    }
}

static void a_failed_finish_leaves_only_a_reset(void **state) {
    (void)state;
    struct profmerge_merger *merger = create(NULL);
    struct profmerge_error error;
    assert_ok(profmerge_merger_add_file(merger, "faults/front-end.profraw", 1, NULL));
    assert_ok(profmerge_merger_add_file(merger, "faults/ir.profraw", 1, NULL));
    assert_int_equal(profmerge_merger_finish(merger, &error), PROFMERGE_INVALID);
    assert_holds(error.message, "faults/front-end.profraw");
    assert_holds(error.message, "faults/ir.profraw");
    assert_int_equal(add_text(merger, ONE_RUN, 1), PROFMERGE_OUT_OF_TURN);
    assert_int_equal(profmerge_merger_write_file(merger, "/dev/null", NULL), PROFMERGE_OUT_OF_TURN);

    assert_ok(profmerge_merger_reset(merger, NULL));
    assert_ok(add_text(merger, ONE_RUN, 1));
    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_int_equal(total_of(merger), 1);
    profmerge_merger_destroy(merger);
}

static void a_file_gets_the_same_bytes_as_memory(void **state) {
    (void)state;
    char path[] = "/tmp/profmerge-test-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    struct profmerge_merger *merger = create(NULL);
    struct profmerge_error error;
    struct bytes result;
    assert_ok(profmerge_merger_add_file(merger, RUNS[0], 1, NULL));
    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_int_equal(profmerge_merger_write_file(merger, "absent/out", &error), PROFMERGE_FILE);
    assert_string_equal(error.message, "absent/out: No such file or directory");
    assert_ok(profmerge_merger_write_file(merger, path, NULL));
    assert_ok(profmerge_merger_write_memory(merger, &result.data, &result.size, NULL));
    profmerge_merger_destroy(merger);
    assert_same_result(load(path), result);
    assert_int_equal(unlink(path), 0);
}

static void sample_profiles_are_told_by_content(void **state) {
    (void)state;
    struct profmerge_merger *merger = create(NULL);
    struct bytes first, second;
    assert_ok(add_text(merger, "main:10:1\n 1: 10\n", 1));
    assert_ok(add_text(merger, "main:10:1\n 2: 10 f:3\n", 2));
    assert_ok(profmerge_merger_finish(merger, NULL));
    assert_ok(profmerge_merger_write_memory(merger, &first.data, &first.size, NULL));
    assert_ok(profmerge_merger_write_memory(merger, &second.data, &second.size, NULL));
    profmerge_merger_destroy(merger);

    merger = create(OPTIONS(.encoding = PROFMERGE_ENCODING_TEXT));
    assert_ok(profmerge_merger_add_memory(merger, first.data, first.size, NULL, 1, NULL));
    char expected[] = "main:30:3\n 1: 10\n 2: 20 f:6\n";
    assert_same_result(conclude(merger), (struct bytes){strdup(expected), strlen(expected)});
    assert_same_result(first, second);
}

static void notices_tell_what_the_command_would_print(void **state) {
    (void)state;
    static const struct profmerge_notice expected[] = {
        {PROFMERGE_NOTICE_EMPTY_INPUT, "crashed\\x0a: it is empty, and was skipped"},
        {PROFMERGE_NOTICE_OVERFLOW, "memory: big: counter overflow"},
        {PROFMERGE_NOTICE_CONFLICT,
         "memory: tally: function basic block count change detected (counter mismatch)"},
        {PROFMERGE_NOTICE_WARNING,
         "indexed version 7 cannot hold MC/DC bitmaps: they are left out"},
    };
    struct profmerge_merger *merger = create(OPTIONS(.llvm_release = 14));
    assert_ok(profmerge_merger_add_memory(merger, NULL, 0, "crashed\n", 1, NULL));
    assert_ok(add_text(merger, ONE_RUN, 1));
    assert_ok(add_text(merger, ":ir\ntally\n7\n2\n1\n1\nbig\n7\n1\n3\n$1\n1\n", UINT64_MAX / 2));
    assert_null(profmerge_merger_notice(merger, 0));
    assert_ok(profmerge_merger_finish(merger, NULL));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const struct profmerge_notice *notice = profmerge_merger_notice(merger, i);
        assert_non_null(notice);
        assert_string_equal(notice->message, expected[i].message);
        assert_int_equal(notice->kind, expected[i].kind);
    }
    assert_null(profmerge_merger_notice(merger, COUNT_OF(expected)));
    profmerge_merger_destroy(merger);
}

static void a_long_message_is_escaped_and_cut_between_characters(void **state) {
    (void)state;
    char name[4000] = "\033x";
    for (size_t i = 2; i + 4 < sizeof name; i += 3)
        memcpy(name + i, "€", 4);
    struct profmerge_merger *merger = create(NULL);
    struct profmerge_error error;
    assert_int_equal(profmerge_merger_add_memory(merger, ":ir\nf\n", 6, name, 1, &error),
                     PROFMERGE_DAMAGED);
    assert_memory_equal(error.message, "\\x1bx€", 8);
    assert_string_equal(error.message + strlen(error.message) - 3, "€");
    profmerge_merger_destroy(merger);
}

static enum profmerge_status verdict_on(const struct profmerge_options *options) {
    struct profmerge_merger *merger;
    enum profmerge_status status = profmerge_merger_create(options, &merger, NULL);
    assert_int_equal(!merger, status != PROFMERGE_OK);
    profmerge_merger_destroy(merger);
    return status;
}

static void wrong_options_are_refused(void **state) {
    (void)state;
    const struct profmerge_options *wrong[] = {
        &(struct profmerge_options){0},
        OPTIONS(.flags = 1u << 31),
        OPTIONS(.flags = PROFMERGE_ONLY_INSTRUMENTED | PROFMERGE_ONLY_SAMPLED),
        OPTIONS(.encoding = 3),
        OPTIONS(.llvm_release = 8),
        OPTIONS(.exclude = "("),
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(verdict_on(wrong[i]), PROFMERGE_INVALID);
    assert_int_equal(verdict_on(OPTIONS(.remapping_file = "absent")), PROFMERGE_FILE);
}

static void options_of_a_newer_header_work_unless_they_are_used(void **state) {
    (void)state;
    struct {
        struct profmerge_options known;
        size_t added;
    } newer = {{.size = sizeof newer}, 0};
    assert_ok(verdict_on(&newer.known));
    newer.added = 1;
    assert_int_equal(verdict_on(&newer.known), PROFMERGE_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_read_at_any_alignment_and_not_kept),
        cmocka_unit_test(many_inputs_stand_or_fall_alone),
        cmocka_unit_test(a_wild_counter_fails_its_add_unless_its_function_is_skipped),
        cmocka_unit_test(a_wrong_argument_adds_nothing),
        cmocka_unit_test(calls_out_of_turn_change_nothing),
        cmocka_unit_test(a_reset_forgets_the_inputs_and_keeps_the_options),
        cmocka_unit_test(no_inputs_give_a_profile_without_records),
        cmocka_unit_test(a_failed_finish_leaves_only_a_reset),
        cmocka_unit_test(a_file_gets_the_same_bytes_as_memory),
        cmocka_unit_test(sample_profiles_are_told_by_content),
        cmocka_unit_test(notices_tell_what_the_command_would_print),
        cmocka_unit_test(a_long_message_is_escaped_and_cut_between_characters),
        cmocka_unit_test(wrong_options_are_refused),
        cmocka_unit_test(options_of_a_newer_header_work_unless_they_are_used),
    };
    return cmocka_run_group_tests(tests, enter_testdata, NULL);
}
