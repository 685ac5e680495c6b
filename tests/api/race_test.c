// cmocka's assertions are for the main thread, so the others only count what they see.
#define _GNU_SOURCE
#include "support.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RACERS = 4, ROUNDS = 200 };

struct race {
    struct profmerge_merger *merger;
    pthread_barrier_t start;
    atomic_uint added, wins, collected;
    atomic_uint surprises; // results that are neither success nor out of turn
    const char *path;
};

static bool succeeds(struct race *race, enum profmerge_status status) {
    race->surprises += status != PROFMERGE_OK && status != PROFMERGE_OUT_OF_TURN;
    return status == PROFMERGE_OK;
}

static pthread_t spawn(void *(*job)(void *), struct race *race) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, job, race), 0);
    return thread;
}

// Half of the threads do each job.
static void run_race(struct race *race, void *(*first)(void *), void *(*second)(void *)) {
    pthread_t threads[RACERS];
    pthread_barrier_init(&race->start, NULL, RACERS);
    for (size_t i = 0; i < RACERS; i++)
        threads[i] = spawn(i % 2 ? second : first, race);
    for (size_t i = 0; i < RACERS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&race->start);
    assert_int_equal(race->surprises, 0);
}

static void *add_until_refused(void *argument) {
    struct race *race = argument;
    pthread_barrier_wait(&race->start);
    for (; succeeds(race, add_text(race->merger, ONE_RUN, 1)); sched_yield())
        race->added++;
    return NULL;
}

static void *finish_once_adds_flow(void *argument) {
    struct race *race = argument;
    pthread_barrier_wait(&race->start);
    while (!race->added && !race->surprises)
        sched_yield();
    race->wins += succeeds(race, profmerge_merger_finish(race->merger, NULL));
    return NULL;
}

static void one_finish_wins_and_has_every_add_that_succeeded(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        struct race race = {.merger = create(NULL)};
        run_race(&race, add_until_refused, finish_once_adds_flow);
        assert_int_equal(race.wins, 1);
        assert_int_equal(total_of(race.merger), race.added);
        profmerge_merger_destroy(race.merger);
    }
}

static void *write_until_refused(void *argument) {
    struct race *race = argument;
    pthread_barrier_wait(&race->start);
    for (struct bytes result; succeeds(
             race, profmerge_merger_write_memory(race->merger, &result.data, &result.size, NULL));
         sched_yield()) {
        race->surprises += !memmem(result.data, result.size, "tally", 5);
        profmerge_free(result.data);
    }
    return NULL;
}

static void *reset(void *argument) {
    struct race *race = argument;
    pthread_barrier_wait(&race->start);
    race->wins += succeeds(race, profmerge_merger_reset(race->merger, NULL));
    return NULL;
}

static void one_reset_wins_and_spares_the_writes_under_way(void **state) {
    (void)state;
    struct profmerge_merger *merger = create(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        struct race race = {.merger = merger};
        assert_ok(add_text(merger, ONE_RUN, 1));
        assert_ok(profmerge_merger_finish(merger, NULL));
        run_race(&race, write_until_refused, reset);
        assert_int_equal(race.wins, 1);
    }
    profmerge_merger_destroy(merger);
}

static void *keep_adding(void *argument) {
    struct race *race = argument;
    struct profmerge_input inputs[3];
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = (struct profmerge_input){NULL, ONE_RUN, strlen(ONE_RUN), .weight = 1};
    for (pthread_barrier_wait(&race->start); race->wins < ROUNDS; sched_yield())
        if (succeeds(race, profmerge_merger_add_many(race->merger, inputs, COUNT_OF(inputs), NULL)))
            race->added += COUNT_OF(inputs);
    return NULL;
}

static void *keep_collecting(void *argument) {
    struct race *race = argument;
    for (pthread_barrier_wait(&race->start); race->wins < ROUNDS; sched_yield()) {
        if (race->added <= race->collected ||
            !succeeds(race, profmerge_merger_finish(race->merger, NULL)))
            continue;
        race->collected += (unsigned)total_of(race->merger);
        race->surprises += profmerge_merger_reset(race->merger, NULL) != PROFMERGE_OK;
        race->wins++;
    }
    return NULL;
}

static void no_add_is_lost_or_doubled_across_resets(void **state) {
    (void)state;
    struct race race = {.merger = create(OPTIONS(.threads = 3))};
    run_race(&race, keep_adding, keep_collecting);
    assert_ok(profmerge_merger_finish(race.merger, NULL));
    assert_int_equal(race.collected + total_of(race.merger), race.added);
    profmerge_merger_destroy(race.merger);
}

static void *add_path(void *argument) {
    struct race *race = argument;
    race->added += succeeds(race, profmerge_merger_add_file(race->merger, race->path, 1, NULL));
    return NULL;
}

static void *finish(void *argument) {
    struct race *race = argument;
    race->wins += succeeds(race, profmerge_merger_finish(race->merger, NULL));
    return NULL;
}

// The add reads a FIFO, and so stays under way for as long as the test likes.
static void a_finish_waits_for_the_add_under_way(void **state) {
    (void)state;
    char folder[] = "/tmp/profmerge-test-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/fifo", mkdtemp(folder));
    assert_int_equal(mkfifo(path, 0600), 0);
    struct race race = {.merger = create(NULL), .path = path};
    pthread_t adder = spawn(add_path, &race);
    int fifo = open(path, O_WRONLY);
    pthread_t finisher = spawn(finish, &race);
    while (profmerge_merger_add_many(race.merger, NULL, 0, NULL) == PROFMERGE_OK)
        sched_yield();

    struct profmerge_error error;
    assert_int_equal(profmerge_merger_finish(race.merger, &error), PROFMERGE_OUT_OF_TURN);
    assert_holds(error.message, "is being finished");
    assert_int_equal(profmerge_merger_reset(race.merger, NULL), PROFMERGE_OUT_OF_TURN);
    assert_int_equal(write(fifo, ONE_RUN, strlen(ONE_RUN)), strlen(ONE_RUN));
    close(fifo);
    pthread_join(adder, NULL);
    pthread_join(finisher, NULL);
    assert_true(race.added == 1 && race.wins == 1);
    assert_int_equal(total_of(race.merger), 1);
    profmerge_merger_destroy(race.merger);
    assert_true(unlink(path) == 0 && rmdir(folder) == 0);
}

// Several layouts with value sites, which the threads decode and share as they meet them.
static const char *const RAW[] = {"clang22-ir/run1.profraw", "clang22-shared-lib-ir/run1.profraw",
                                  "clang22-ppc32-ir/run2.profraw", "clang14-ir/run1.profraw",
                                  "clang22-ir/run2.profraw"};

static void *add_raw_files(void *argument) {
    struct race *race = argument;
    pthread_barrier_wait(&race->start);
    for (size_t i = 0; i < COUNT_OF(RAW); i++)
        race->surprises += profmerge_merger_add_file(race->merger, RAW[i], 1, NULL) != PROFMERGE_OK;
    return NULL;
}

static void threads_do_not_change_the_bytes(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS / 10; round++) {
        struct race race = {.merger = create(NULL)};
        run_race(&race, add_raw_files, add_raw_files);
        struct profmerge_merger *alone = create(OPTIONS(.threads = 1));
        for (size_t i = 0; i < COUNT_OF(RAW); i++)
            assert_ok(profmerge_merger_add_file(alone, RAW[i], RACERS, NULL));
        assert_same_result(conclude(race.merger), conclude(alone));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_finish_wins_and_has_every_add_that_succeeded),
        cmocka_unit_test(one_reset_wins_and_spares_the_writes_under_way),
        cmocka_unit_test(no_add_is_lost_or_doubled_across_resets),
        cmocka_unit_test(a_finish_waits_for_the_add_under_way),
        cmocka_unit_test(threads_do_not_change_the_bytes),
    };
    return cmocka_run_group_tests(tests, enter_testdata, NULL);
}
