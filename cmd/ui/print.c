#include "ui/print.h"

#include "io/targets.h"
#include "ui/messages.h"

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

bool output_spares_inputs(const char *output, const char *const *inputs, size_t count,
                          struct error *error) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(output, "-") != 0 && paths_collide(inputs[i], output))
            return fail(error, ERROR_USAGE, "%s: the output would replace this input", inputs[i]);
    return true;
}
