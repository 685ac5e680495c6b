// What a terminal is like.
#include "os/os.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

// Every Unix has this request, though POSIX does not.
bool os_terminal_size(int fd, unsigned *columns, unsigned *rows) {
    struct winsize size;
    if (ioctl(fd, TIOCGWINSZ, &size) != 0)
        return false;
    *columns = size.ws_col;
    *rows = size.ws_row;
    return true;
}

static bool names_utf8(const char *locale) {
    for (; *locale; locale++)
        if (strncasecmp(locale, "utf-8", 5) == 0 || strncasecmp(locale, "utf8", 4) == 0)
            return true;
    return false;
}

// By the locale's name: a static program cannot ask the locale itself.
bool os_terminal_shows_utf8(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG", NULL};
    for (const char *const *variable = variables; *variable; variable++) {
        const char *locale = getenv(*variable);
        if (locale && *locale)
            return names_utf8(locale);
    }
    return false;
}

bool os_is_in_background(int fd) {
    pid_t group = tcgetpgrp(fd);
    return group > 0 && group != getpgrp();
}
