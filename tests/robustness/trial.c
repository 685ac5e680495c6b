#define _GNU_SOURCE
#include "trial.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LLVM_WITH_NEWEST_INDEX = 23 };

char trial_subject[256];

void trial_abort(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: expected %s %s\n", file, line, condition, trial_subject);
    abort();
}

struct instr_options trial_instr_options = INSTR_DEFAULTS;

struct merge_options trial_options(void) {
    trial_instr_options.keeps_vtable_names = true;
    return (struct merge_options){.threads = 1,
                                  .only = &instr_family,
                                  .request.llvm = LLVM_WITH_NEWEST_INDEX,
                                  .of_family[FAMILY_INSTR] = &trial_instr_options};
}

static struct verdict verdict_on(const struct input *input) {
    struct verdict verdict = {input->status, .lacks_values = instr_traits_of(input).lacks_values};
    snprintf(verdict.reason, sizeof verdict.reason, "%s", input->reason ? input->reason : "");
    return verdict;
}

static bool same_verdict(const struct verdict *a, const struct verdict *b) {
    return a->status == b->status && strcmp(a->reason, b->reason) == 0;
}

static bool same_output(const struct outcome *a, const struct outcome *b) {
    return a->is_written == b->is_written &&
           str_equal(buffer_str(&a->output), buffer_str(&b->output));
}

struct outcome trial_merge(const struct merge_options *options, const struct input *inputs,
                           size_t count) {
    struct input added[TRIAL_MAX_INPUTS];
    memcpy(added, inputs, count * sizeof *inputs);
    struct error error = {0};
    struct merger *merger = merger_create(options);
    require(merger && merger_add(merger, added, count, &error));
    struct outcome outcome = {0};
    for (size_t i = 0; i < count; i++)
        outcome.verdicts[i] = verdict_on(&added[i]);

    struct output output;
    output_open_memory(&output, &outcome.output);
    outcome.is_written = merger_finish(merger, &error) && merger_write(merger, &output, &error);
    output_close(&output);
    // Kinds may clash, and text cannot hold every name. Nothing else may stop a merge.
    require(outcome.is_written || error.kind == ERROR_USAGE ||
            (error.kind == ERROR_UNSUPPORTED && options->request.encoding == ENCODING_TEXT));
    void *result = merger_result(merger, &instr_family);
    if (result) {
        const struct instr_profile *profile = instr_family_result(result);
        outcome.names = profile->name_count;
        outcome.has_traces = profile->traces->list.count > 0;
    }
    merger_destroy(merger);
    return outcome;
}

static struct outcome read_back(const struct merge_options *options, const struct outcome *first) {
    struct input written = trial_input(buffer_str(&first->output));
    struct outcome second = trial_merge(options, &written, 1);
    require(second.verdicts[0].status != INPUT_BAD);
    require(second.is_written && second.names == first->names);
    return second;
}

// Text turns a target without a name into an unknown one, so only its second form is final.
static void check_text(struct merge_options options, struct input input) {
    options.request.encoding = ENCODING_TEXT;
    struct outcome first = trial_merge(&options, &input, 1);
    if (first.is_written) {
        options.request.remapping = NULL;
        struct outcome second = read_back(&options, &first), third = read_back(&options, &second);
        require(same_output(&second, &third));
        buffer_free(&second.output);
        buffer_free(&third.output);
    }
    buffer_free(&first.output);
}

static void check_indexed(struct merge_options options, const struct outcome *first) {
    options.request.remapping = NULL;
    struct outcome second = read_back(&options, first);
    require(same_output(first, &second));
    buffer_free(&second.output);
}

static void check_weight(const struct merge_options *options, struct input input) {
    struct outcome twice = trial_merge(options, (struct input[]){input, input}, 2);
    input.weight = 2;
    struct outcome doubled = trial_merge(options, &input, 1);
    require(same_verdict(&twice.verdicts[0], &twice.verdicts[1]));
    require(twice.has_traces || same_output(&twice, &doubled));
    buffer_free(&twice.output);
    buffer_free(&doubled.output);
}

struct verdict trial_round_trip(const struct merge_options *options, struct input input) {
    struct outcome first = trial_merge(options, &input, 1);
    if (first.verdicts[0].status != INPUT_OK) {
        require(first.is_written && first.names == 0);
    } else if (first.is_written) {
        check_indexed(*options, &first);
        check_text(*options, input);
        check_weight(options, input);
    }
    buffer_free(&first.output);
    return first.verdicts[0];
}

void trial_in_company(const struct merge_options *options, struct input suspect,
                      struct verdict verdict, struct input other,
                      const struct outcome *other_alone) {
    struct outcome before = trial_merge(options, (struct input[]){suspect, other}, 2);
    struct outcome after = trial_merge(options, (struct input[]){other, suspect}, 2);
    require(same_verdict(&before.verdicts[0], &verdict));
    require(same_verdict(&after.verdicts[1], &verdict));
    require(same_verdict(&before.verdicts[1], &other_alone->verdicts[0]));
    require(same_verdict(&after.verdicts[0], &other_alone->verdicts[0]));
    if (verdict.status == INPUT_OK) {
        require(before.has_traces || same_output(&before, &after));
    } else {
        require(same_output(&after, other_alone));
        // Which traces are kept, if there are too many, depends on the input's position.
        require(other_alone->has_traces ? before.names == other_alone->names
                                        : same_output(&before, other_alone));
    }
    buffer_free(&before.output);
    buffer_free(&after.output);
}

const char *trial_file(struct str bytes) {
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("trial", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    require(ftruncate(fd, 0) == 0 && pwrite(fd, bytes.data, bytes.size, 0) == (ssize_t)bytes.size);
    return path;
}
