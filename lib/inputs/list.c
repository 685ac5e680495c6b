#include "inputs/list.h"

#include "base/numbers.h"
#include "base/text.h"
#include "inputs/home.h"
#include "io/lines.h"

#include <inttypes.h>

bool input_list_add(struct input_list *list, struct str path, uint64_t weight,
                    struct error *error) {
    struct input input = {.path = arena_copy(&list->paths, path), .weight = weight};
    return (input.path && vec_push(&list->inputs, input)) || fail_memory(error);
}

// A shell does not expand a ~ that follows a comma.
static bool add_from_home(struct input_list *list, struct str path, uint64_t weight,
                          struct error *error) {
    struct str home;
    if (!path_split_home(&path, &home))
        return input_list_add(list, path, weight, error);
    struct buffer joined = {0};
    buffer_put(&joined, home);
    buffer_put(&joined, path);
    bool ok = joined.failed ? fail_memory(error)
                            : input_list_add(list, buffer_str(&joined), weight, error);
    buffer_free(&joined);
    return ok;
}

static bool add_weighted(struct input_list *list, struct str number, struct str path,
                         struct error *error) {
    uint64_t weight;
    if (!parse_decimal(number, &weight) || !weight)
        return fail(error, ERROR_USAGE, "input weight must be a positive integer, not '%.*s'",
                    (int)MIN(number.size, 100), number.data);
    if (!path.size)
        return fail(error, ERROR_USAGE, "a comma and a path must follow the input weight %" PRIu64,
                    weight);
    return add_from_home(list, path, weight, error);
}

bool input_list_add_weighted(struct input_list *list, struct str text, struct error *error) {
    struct str number = text_split(&text, ',');
    return add_weighted(list, number, text, error);
}

static bool is_number(struct str text) {
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.data[i]))
            return false;
    return text.size > 0;
}

bool input_list_add_lines(struct input_list *list, struct lines *lines, struct error *error) {
    for (struct str line; lines_next(lines, &line);) {
        struct str path = line, first = text_split(&path, ',');
        bool has_weight = first.size < line.size && is_number(text_trim(first));
        if (has_weight ? add_weighted(list, text_trim(first), text_trim(path), error)
                       : input_list_add(list, line, 1, error))
            continue;
        struct error cause = *error;
        return fail(error, cause.kind, "%s (at line %" PRIu64 " of the list)", cause.text,
                    lines->number);
    }
    return true;
}

void input_list_free(struct input_list *list) {
    vec_free(&list->inputs);
    vec_free(&list->shares);
    vec_free(&list->entries);
    arena_free(&list->paths);
}
