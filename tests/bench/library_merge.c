// A merge through libprofmerge, with the options of `profmerge merge` that the benchmark uses.
// With --from-memory, it loads the inputs first and prints the seconds from there to a result in
// memory.
#define _GNU_SOURCE
#include <err.h>
#include <getopt.h>
#include <profmerge.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

struct job {
    struct profmerge_options options;
    const char *list, *output, *binary_files[2], *debug_info_files[2];
    bool is_from_memory;
    struct profmerge_input *inputs;
    size_t count;
};

static const struct option OPTIONS[] = {
    {"binary-file", required_argument, NULL, 'b'},
    {"debug-info", required_argument, NULL, 'd'},
    {"for-llvm", required_argument, NULL, 'l'},
    {"from-memory", no_argument, NULL, 'm'},
    {"function", required_argument, NULL, 'i'},
    {"keep-vtable-symbols", no_argument, NULL, 'v'},
    {"no-function", required_argument, NULL, 'x'},
    {"remapping-file", required_argument, NULL, 'r'},
    {"sample", no_argument, NULL, 'S'},
    {"sparse", no_argument, NULL, 's'},
    {"text", no_argument, NULL, 't'},
    {0},
};

static void take_option(struct job *job, int letter, const char *value) {
    struct profmerge_options *options = &job->options;
    // clang-format off
    switch (letter) {
    case 'b': job->binary_files[0] = value; break;
    case 'd': job->debug_info_files[0] = value; break;
    case 'f': job->list = value; break;
    case 'i': options->include = value; break;
    case 'j': options->threads = (uint32_t)strtoul(value, NULL, 10); break;
    case 'l': options->llvm_release = (uint32_t)strtoul(value, NULL, 10); break;
    case 'm': job->is_from_memory = true; break;
    case 'o': job->output = value; break;
    case 'r': options->remapping_file = value; break;
    case 'S': options->flags |= PROFMERGE_ONLY_SAMPLED; break;
    case 's': options->flags |= PROFMERGE_SPARSE; break;
    case 't': options->encoding = PROFMERGE_ENCODING_TEXT; break;
    case 'v': options->flags |= PROFMERGE_KEEP_VTABLE_NAMES; break;
    case 'x': options->exclude = value; break;
    default: exit(EXIT_FAILURE);
    }
    // clang-format on
}

// With a NUL after the contents.
static char *load(const char *path, size_t *size) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status))
        err(EXIT_FAILURE, "%s", path);
    *size = (size_t)status.st_size;
    char *data = malloc(*size + 1);
    if (!data || fread(data, 1, *size, file) != *size || fclose(file))
        err(EXIT_FAILURE, "%s", path);
    data[*size] = '\0';
    return data;
}

// Each line is WEIGHT,PATH. The inputs' names point into `list`.
static void list_inputs(struct job *job, char *list, size_t size) {
    size_t lines = 1;
    for (size_t i = 0; i < size; i++)
        lines += list[i] == '\n';
    job->inputs = calloc(lines, sizeof *job->inputs);
    if (!job->inputs)
        err(EXIT_FAILURE, "%s", job->list);
    for (char *line, *comma; (line = strsep(&list, "\n")) && *line;) {
        struct profmerge_input *input = &job->inputs[job->count++];
        input->weight = strtoull(line, &comma, 10);
        if (*comma != ',')
            errx(EXIT_FAILURE, "%s: a line has no weight", job->list);
        input->name = comma + 1;
        if (job->is_from_memory)
            input->data = load(input->name, &input->size);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void save(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file))
        err(EXIT_FAILURE, "%s", path);
}

static void merge(const struct job *job) {
    struct profmerge_merger *merger;
    struct profmerge_error error;
    void *result = NULL;
    size_t size = 0;
    double start = now();
    if (profmerge_merger_create(&job->options, &merger, &error) ||
        profmerge_merger_add_many(merger, job->inputs, job->count, &error) ||
        profmerge_merger_finish(merger, &error) ||
        (job->is_from_memory ? profmerge_merger_write_memory(merger, &result, &size, &error)
                             : profmerge_merger_write_file(merger, job->output, &error)))
        errx(EXIT_FAILURE, "%s", error.message);
    profmerge_merger_destroy(merger);
    if (job->is_from_memory) {
        printf("%.9f\n", now() - start);
        save(job->output, result, size);
        profmerge_free(result);
    }
}

int main(int argc, char **argv) {
    struct job job = {.options.size = sizeof job.options};
    job.options.binary_files = job.binary_files;
    job.options.debug_info_files = job.debug_info_files;
    for (int letter; (letter = getopt_long(argc, argv, "f:j:o:", OPTIONS, NULL)) != -1;)
        take_option(&job, letter, optarg);
    if (!job.list || !job.output || optind != argc)
        errx(EXIT_FAILURE, "usage: library_merge [OPTION...] -f LIST -o OUTPUT");

    size_t size;
    char *list = load(job.list, &size);
    list_inputs(&job, list, size);
    merge(&job);
    for (size_t i = 0; i < job.count; i++)
        free((void *)job.inputs[i].data);
    free(job.inputs);
    free(list);
    return EXIT_SUCCESS;
}
