#include "print.h"

#include "messages.h"

int print_all(const char *path, struct buffer *text) {
    struct output output;
    struct error error;
    bool ok = output_open(&output, path, &error);
    if (ok) {
        ok = output_flush(&output, text, &error) && output_commit(&output, &error);
        output_close(&output);
    }
    buffer_free(text);
    return ok ? EXIT_SUCCESS : say_failure(&error);
}
