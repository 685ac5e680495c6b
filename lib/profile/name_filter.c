#include "profile/name_filter.h"

#include "base/buffer.h"

#include <errno.h>

// A pattern that starts with ? would be invalid: it is an MSVC mangled name, meant literally.
static void put_pattern(struct buffer *out, const char *pattern) {
    for (const char *at = pattern; *at; at++) {
        if (pattern[0] == '?' && strchr("()^$|*+?.[]\\{}", *at))
            buffer_put_char(out, '\\');
        buffer_put_char(out, *at);
    }
    buffer_put_char(out, '\0');
}

static bool compile(regex_t *regex, bool *compiled, const char *pattern, struct error *error) {
    if (!pattern || !*pattern)
        return true;
    struct buffer text = {0};
    put_pattern(&text, pattern);
    int status = text.failed ? REG_ESPACE : regcomp(regex, text.data, REG_EXTENDED | REG_NOSUB);
    buffer_free(&text);
    *compiled = status == 0;
    if (status == REG_ESPACE)
        return fail_memory(error);
    if (status == 0)
        return true;
    char reason[128];
    regerror(status, regex, reason, sizeof reason);
    return fail(error, ERROR_USAGE, "invalid function pattern '%s': %s", pattern, reason);
}

bool name_filter_init(struct name_filter *filter, const struct name_patterns *patterns,
                      struct error *error) {
    *filter = (struct name_filter){0};
    if (compile(&filter->include, &filter->has_include, patterns->include, error) &&
        compile(&filter->exclude, &filter->has_exclude, patterns->exclude, error))
        return true;
    name_filter_deinit(filter);
    return false;
}

void name_filter_deinit(struct name_filter *filter) {
    if (filter->has_include)
        regfree(&filter->include);
    if (filter->has_exclude)
        regfree(&filter->exclude);
    filter->has_include = filter->has_exclude = false;
}

static bool matches(struct name_filter *filter, const regex_t *regex, struct str name) {
    // glibc reports a failed allocation as no match, and only errno tells them apart.
    errno = 0;
    int status = regexec(regex, name.data, 0, NULL, 0);
    filter->failed |= status != 0 && (status != REG_NOMATCH || errno == ENOMEM);
    return status == 0;
}

bool name_filter_keeps(struct name_filter *filter, struct str name) {
    return !(filter->has_exclude && matches(filter, &filter->exclude, name)) &&
           (!filter->has_include || matches(filter, &filter->include, name));
}
