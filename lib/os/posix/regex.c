// Regular expressions, by the C library's engine.
#include "os/os.h"

#include <errno.h>
#include <regex.h>
#include <stdlib.h>

struct os_regex {
    regex_t compiled;
};

struct os_regex *os_regex_compile(const char *pattern, char *reason, size_t reason_size) {
    struct os_regex *regex = malloc(sizeof *regex);
    if (!regex)
        return NULL;
    int status = regcomp(&regex->compiled, pattern, REG_EXTENDED | REG_NOSUB);
    if (status == 0)
        return regex;
    regerror(status, &regex->compiled, reason, reason_size);
    free(regex);
    errno = status == REG_ESPACE ? ENOMEM : EINVAL;
    return NULL;
}

bool os_regex_match(const struct os_regex *regex, const char *text, bool *matches) {
    // glibc reports a failed allocation as no match, and only errno tells them apart.
    errno = 0;
    int status = regexec(&regex->compiled, text, 0, NULL, 0);
    *matches = status == 0;
    if (status == 0 || (status == REG_NOMATCH && errno != ENOMEM))
        return true;
    errno = ENOMEM;
    return false;
}

void os_regex_free(struct os_regex *regex) {
    if (regex)
        regfree(&regex->compiled);
    free(regex);
}
