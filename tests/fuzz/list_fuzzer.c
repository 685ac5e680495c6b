// Lists of inputs, as -f reads them. No path in them is opened.
#include "fuzz.h"
#include "inputs/list.h"
#include "io/lines.h"

static bool parse(struct str text, struct input_list *list) {
    struct buffer contents = {0};
    struct lines lines;
    struct error error;
    bool ok = lines_load(trial_file(text), &contents, &lines, &error) &&
              input_list_add_lines(list, &lines, &error);
    buffer_free(&contents);
    return ok;
}

static void read_back(const struct input_list *list) {
    struct buffer text = {0};
    VEC_FOR (input, &list->inputs) {
        require(input->weight && *input->path);
        buffer_put_decimal(&text, input->weight);
        buffer_printf(&text, ",%s\r\n", input->path);
    }
    struct input_list again = {0};
    require(parse(buffer_str(&text), &again) && again.inputs.count == list->inputs.count);
    for (size_t i = 0; i < again.inputs.count; i++) {
        const struct input *a = &list->inputs.items[i], *b = &again.inputs.items[i];
        require(a->weight == b->weight);
        // A ~ is expanded only after a weight.
        require(strcmp(a->path, b->path) == 0 || a->path[0] == '~');
    }
    input_list_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct str text = {(const char *)data, size};
    struct input_list list = {0};
    struct error error;
    if (parse(text, &list))
        read_back(&list);
    input_list_add_weighted(&list, text, &error);
    input_list_free(&list);
    return 0;
}
