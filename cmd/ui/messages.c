#include "ui/messages.h"

#include "base/escape.h"
#include "os/os.h"
#include "ui/terminal.h"

#include <stdarg.h>
#include <stdio.h>

OS_PRINTF_FORMAT(3, 0)
static void say(const char *label, const char *colour, const char *format, va_list arguments) {
    struct buffer line = {0}, text = {0};
    if (*label && terminal_wants_colour(OS_STANDARD_ERROR))
        buffer_printf(&line, "\033[1;%sm%s\033[0m", colour, label);
    else
        buffer_put_text(&line, label);
    buffer_vprintf(&text, format, arguments);
    buffer_put_escaped(&line, buffer_str(&text));
    buffer_put_char(&line, '\n');
    if (line.failed || text.failed)
        fprintf(stderr, "%sout of memory\n", label);
    else
        fwrite(line.data, 1, line.size, stderr);
    buffer_free(&line);
    buffer_free(&text);
}

#define DEFINE_SAY(name, label, colour)        \
    void name(const char *format, ...) {       \
        va_list arguments;                     \
        va_start(arguments, format);           \
        say(label, colour, format, arguments); \
        va_end(arguments);                     \
    }

DEFINE_SAY(say_error, "error: ", "31")
DEFINE_SAY(say_warning, "warning: ", "35")
DEFINE_SAY(say_note, "note: ", "36")
DEFINE_SAY(say_plain, "", "")

int say_failure(const struct error *error) {
    say_error("%s", error->text);
    return EXIT_FAILURE;
}

static void advise_on_version(enum remedy remedy) {
    if (remedy == REMEDY_NEWER_RELEASE)
        say_plain(
            "PLEASE update this tool to version in the raw profile, or regenerate raw profile "
            "with expected version.");
}

int say_input_failure(const char *path, const struct error *error) {
    say_error("%s: %s", path, error->text);
    advise_on_version(error->remedy);
    if (error->remedy == REMEDY_NAME_THE_FORMAT)
        say_note("Perhaps you forgot to use the --sample or --memory option?");
    return EXIT_FAILURE;
}

void say_bad_input(const struct input *input) {
    say_warning("%s: %s", input->path, input->reason);
    advise_on_version(input->remedy);
}

void say_diagnostics(const struct diagnostics *diagnostics) {
    VEC_FOR (diagnostic, &diagnostics->general)
        (diagnostic->level == DIAGNOSTIC_WARNING ? say_warning
         : diagnostic->level == DIAGNOSTIC_NOTE  ? say_note
                                                 : say_plain)("%s", diagnostic->text);
}
