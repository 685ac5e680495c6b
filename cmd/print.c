#include "print.h"

#include "messages.h"

#include <sys/stat.h>

bool print_text(const char *path, struct buffer *text, struct error *error) {
    struct output output;
    bool ok = output_open(&output, path, error);
    if (ok) {
        ok = output_flush(&output, text, error) && output_commit(&output, error);
        output_close(&output);
    }
    buffer_free(text);
    return ok;
}

int print_all(const char *path, struct buffer *text) {
    struct error error;
    return print_text(path, text, &error) ? EXIT_SUCCESS : say_failure(&error);
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Of a file that does not exist yet: its name, and in `directory` where it would be.
static const char *locate(char *target, struct stat *directory) {
    char *slash = target ? strrchr(target, '/') : NULL;
    if (slash)
        *slash = '\0';
    bool is_found = target && stat(!slash ? "." : *target ? target : "/", directory) == 0;
    return !is_found ? NULL : slash ? slash + 1 : target;
}

bool paths_collide(const char *a, const char *b) {
    struct stat first, second;
    if (strcmp(a, "-") == 0 || strcmp(b, "-") == 0)
        return strcmp(a, b) == 0;
    if (stat(a, &first) == 0)
        return S_ISREG(first.st_mode) && stat(b, &second) == 0 && same_inode(&first, &second);
    char *targets[2] = {0};
    output_find_target(a, &targets[0]);
    output_find_target(b, &targets[1]);
    const char *names[] = {locate(targets[0], &first), locate(targets[1], &second)};
    bool collide =
        names[0] && names[1] && strcmp(names[0], names[1]) == 0 && same_inode(&first, &second);
    free(targets[0]);
    free(targets[1]);
    return collide;
}

bool output_spares_inputs(const char *output, const word_vec *inputs, struct error *error) {
    VEC_FOR (input, inputs)
        if (strcmp(output, "-") != 0 && paths_collide(*input, output))
            return fail(error, ERROR_USAGE, "%s: the output would replace this input", *input);
    return true;
}
