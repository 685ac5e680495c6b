#include "ui/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool terminal_is_capable(int fd) {
    const char *kind = getenv("TERM");
    return !(kind && strcmp(kind, "dumb") == 0) && isatty(fd);
}

bool terminal_wants_colour(int fd) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is_capable(fd);
}

struct terminal_size terminal_size(int fd) {
    struct winsize size;
    if (ioctl(fd, TIOCGWINSZ, &size) != 0 || !size.ws_col || !size.ws_row)
        return (struct terminal_size){80, 24};
    return (struct terminal_size){size.ws_col, size.ws_row};
}

// By the locale's name: a static program cannot ask the locale itself.
static bool shows_utf8(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *name = getenv(variables[i]);
        if (name && *name)
            return strcasestr(name, "utf-8") || strcasestr(name, "utf8");
    }
    return false;
}

void terminal_put_bar(struct buffer *out, double fraction, unsigned width, bool has_colour) {
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    bool is_utf8 = shows_utf8();
    unsigned left = (unsigned)(MIN(fraction, 1) * 8 * width + 0.5);
    left = MAX(left, fraction > 0);
    buffer_put_text(out, has_colour ? "\033[36m" : "");
    for (unsigned column = 0; column < width; column++, left -= MIN(left, 8))
        buffer_put_text(out, is_utf8 ? eighths[MIN(left, 8)] : left ? "#" : " ");
    buffer_put_text(out, has_colour ? "\033[0m" : "");
}
