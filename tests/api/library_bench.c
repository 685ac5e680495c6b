// library-bench THREADS FILE...: times a merge through the library, from the files and from copies
// in memory, in turn, and checks that both give the same bytes.
#include "support.h"

#include <stdio.h>
#include <time.h>

enum { ROUNDS = 15 };

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static struct bytes timed_merge(uint32_t threads, struct profmerge_input *inputs, size_t count,
                                double *time) {
    double start = milliseconds();
    struct profmerge_merger *merger = create(OPTIONS(.threads = threads));
    struct profmerge_error error;
    if (profmerge_merger_add_many(merger, inputs, count, &error) != PROFMERGE_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    struct bytes result = conclude(merger);
    *time = milliseconds() - start;
    return result;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *times) {
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: library-bench THREADS FILE...\n", stderr);
        return 2;
    }
    uint32_t threads = (uint32_t)strtoul(argv[1], NULL, 10);
    size_t count = (size_t)argc - 2;
    struct profmerge_input *files = calloc(2 * count, sizeof *files);
    if (!files)
        return EXIT_FAILURE;
    struct profmerge_input *copies = files + count;
    for (size_t i = 0; i < count; i++) {
        struct bytes copy = load(argv[i + 2]);
        files[i] = (struct profmerge_input){argv[i + 2], .weight = 1};
        copies[i] = (struct profmerge_input){argv[i + 2], copy.data, copy.size, .weight = 1};
    }

    double from_files[ROUNDS], from_memory[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        assert_same_result(timed_merge(threads, files, count, &from_files[round]),
                           timed_merge(threads, copies, count, &from_memory[round]));
    printf("files %.2f ms, memory %.2f ms\n", median(from_files), median(from_memory));

    for (size_t i = 0; i < count; i++)
        free((void *)copies[i].data);
    free(files);
    return EXIT_SUCCESS;
}
