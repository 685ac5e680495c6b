#include "ui/terminal.h"

#include "os/os.h"

#include <stdlib.h>

static bool colour_is_forbidden;

bool terminal_is_capable(int fd) {
    const char *kind = getenv("TERM");
    return !(kind && strcmp(kind, "dumb") == 0) && os_is_terminal(fd);
}

bool terminal_wants_colour(int fd) {
    const char *refusal = getenv("NO_COLOR");
    return !colour_is_forbidden && !(refusal && *refusal) && terminal_is_capable(fd);
}

void terminal_forbid_colour(void) {
    colour_is_forbidden = true;
}

struct terminal_size terminal_size(int fd) {
    struct terminal_size size;
    bool is_known = os_terminal_size(fd, &size.columns, &size.rows) && size.columns && size.rows;
    return is_known ? size : (struct terminal_size){80, 24};
}

void terminal_put_bar(struct buffer *out, double fraction, unsigned width, bool has_colour) {
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    bool is_utf8 = os_terminal_shows_utf8();
    unsigned left = (unsigned)(MIN(fraction, 1) * 8 * width + 0.5);
    left = MAX(left, fraction > 0);
    buffer_put_text(out, has_colour ? "\033[36m" : "");
    for (unsigned column = 0; column < width; column++, left -= MIN(left, 8))
        buffer_put_text(out, is_utf8 ? eighths[MIN(left, 8)] : left ? "#" : " ");
    buffer_put_text(out, has_colour ? "\033[0m" : "");
}
