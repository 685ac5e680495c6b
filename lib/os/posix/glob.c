// Finds the paths that match a pattern.
#include "os/os.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define SPECIAL_CHARACTERS "*?[\\"

const char *os_glob_find_special(const char *pattern) {
    return strpbrk(pattern, SPECIAL_CHARACTERS);
}

// Gives a pattern for the caller to free, in which the base is quoted.
static char *join(const char *base, size_t base_size, const char *pattern) {
    size_t pattern_size = strlen(pattern) + 1;
    char *joined = malloc(2 * base_size + pattern_size), *at = joined;
    if (!joined)
        return NULL;
    for (size_t i = 0; i < base_size; i++) {
        if (strchr(SPECIAL_CHARACTERS, base[i]))
            *at++ = '\\';
        *at++ = base[i];
    }
    memcpy(at, pattern, pattern_size);
    return joined;
}

// A directory that cannot be read may hold matches, but one that is not there holds none.
static int stops_glob(const char *path, int number) {
    (void)path;
    return number != ENOENT && number != ENOTDIR;
}

// Gives 0 or an errno value.
static int find_matches(const char *pattern, glob_t *matches) {
    errno = 0;
    int status = glob(pattern, 0, stops_glob, matches);
    return status == 0                                 ? 0
           : status == GLOB_NOSPACE || errno == ENOMEM ? ENOMEM
           : status == GLOB_NOMATCH                    ? ENOENT
                                                       : EACCES;
}

bool os_glob(const char *base, size_t base_size, const char *pattern, os_path_visitor *visit,
             void *argument) {
    char *joined = join(base, base_size, pattern);
    if (!joined)
        return false;
    glob_t matches = {0};
    int failure = find_matches(joined, &matches);
    for (size_t i = 0; !failure && i < matches.gl_pathc; i++)
        failure = visit(argument, matches.gl_pathv[i]) ? 0 : errno;
    globfree(&matches);
    free(joined);
    errno = failure;
    return !failure;
}
