// Stands in for libFuzzer: gives the target each file of the folders that are named.
#include "fuzz.h"
#include "inputs/list.h"
#include "io/whole_file.h"

#include <stdio.h>

int main(int argc, char **argv) {
    struct input_list list = {0};
    struct error error;
    for (int i = 1; i < argc; i++)
        require(input_list_add(&list, str_from(argv[i]), 1, &error));
    require(input_list_expand(&list, &(struct expansion){0}, &error) && list.inputs.count);
    VEC_FOR (input, &list.inputs) {
        struct buffer contents = {0};
        snprintf(trial_subject, sizeof trial_subject, "of %s", input->path);
        require(file_read_all(input->path, MAX_LIST_MIB, &contents, &error));
        // A block of exactly this size, so that a sanitizer sees any read past its end.
        uint8_t *exact = array_allocate(contents.size, 1);
        require(exact);
        LLVMFuzzerTestOneInput(memcpy(exact, contents.data, contents.size), contents.size);
        free(exact);
        buffer_free(&contents);
    }
    input_list_free(&list);
    return EXIT_SUCCESS;
}
