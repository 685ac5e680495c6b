#include "input_reading.h"

#include "families.h"
#include "inputs/shares.h"
#include "io/lines.h"

#define S struct input_settings
const struct option INPUT_OPTIONS[] = {
    {"input-files", "FILE",
     "Read inputs from FILE (- for standard input), one [WEIGHT,]PATH a line", LIST_IN(S, lists),
     .letter = 'f'},
    {"weighted-input", "WEIGHT,PATH", "Count a file or directory WEIGHT times",
     LIST_IN(S, weighted)},
    {"manifest", "FILE", "Read inputs with weights or shares from a YAML file",
     LIST_IN(S, manifests)},
    {"report", "FILE",
     "Say what became of each input, as JSON, or as YAML if FILE ends in .yaml or .yml",
     TEXT_IN(S, report)},
    {"num-threads", "N", "Use N threads (default: all processors, or fewer for little work)",
     NUMBER_IN(S, threads), .letter = 'j'},
    {0},
};
#undef S

static bool add_list(struct input_list *list, const char *path, struct error *error) {
    struct buffer contents = {0};
    struct lines lines;
    bool ok = !*path || (lines_load(path, &contents, &lines, error) &&
                         input_list_add_lines(list, &lines, error));
    buffer_free(&contents);
    return ok;
}

bool input_reading_gather(struct input_reading *reading, const struct invocation *invocation,
                          struct error *error) {
    const struct input_settings *settings = reading->settings;
    struct input_list *list = &reading->list;
    VEC_FOR (path, &invocation->operands)
        if (!input_list_add(list, str_from(*path), 1, error))
            return false;
    VEC_FOR (text, &settings->weighted)
        if (!input_list_add_weighted(list, str_from(*text), error))
            return false;
    bool takes_standard_input = false;
    VEC_FOR (path, &settings->lists) {
        takes_standard_input |= strcmp(*path, "-") == 0;
        if (!add_list(list, *path, error))
            return false;
    }
    VEC_FOR (path, &settings->manifests) {
        takes_standard_input |= strcmp(*path, "-") == 0;
        if (!input_list_add_manifest(list, *path, error))
            return false;
    }
    VEC_FOR (input, &list->inputs)
        if (takes_standard_input && strcmp(input->path, "-") == 0)
            return fail(error, ERROR_USAGE, "standard input cannot be both the list and an input");
    return true;
}

bool input_reading_start(struct input_reading *reading, const struct invocation *invocation,
                         struct merge_options options, struct error *error) {
    for (enum family_row row = 0; row < FAMILY_COUNT; row++)
        if (family_commands(row)->configure &&
            !family_commands(row)->configure(invocation->family_settings[row],
                                             &options.of_family[row], error))
            return false;
    options.threads = (unsigned)MIN(reading->settings->threads, POOL_MAX_THREADS);
    options.only = invocation->only;
    options.on_input = progress_advance;
    options.on_input_argument = &reading->progress;
    reading->merger = merger_create(&options);
    return reading->merger || fail_memory(error);
}

bool input_reading_expand(struct input_reading *reading, struct expansion *expansion,
                          struct error *error) {
    const word_vec *manifests = &reading->settings->manifests;
    word_vec own_files = {0};
    bool ok = (vec_push(&own_files, reading->settings->report) &&
               vec_append(&own_files, manifests->items, manifests->count)) ||
              fail_memory(error);
    expansion->pool = merger_pool(reading->merger);
    expansion->own_files = own_files.items;
    expansion->own_file_count = own_files.count;
    ok = ok && input_list_expand(&reading->list, expansion, error);
    vec_free(&own_files);
    return ok;
}

bool input_reading_read(struct input_reading *reading, struct error *error) {
    const input_vec *inputs = &reading->list.inputs;
    merger_expect(reading->merger, inputs->items, inputs->count);
    progress_start(&reading->progress, inputs->items, inputs->count);
    bool ok = shares_add(reading->merger, &reading->list, error);
    progress_stop(&reading->progress);
    return ok;
}

void input_reading_free(struct input_reading *reading) {
    merger_destroy(reading->merger);
    input_list_free(&reading->list);
}
