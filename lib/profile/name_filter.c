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

static bool compile(const char *pattern, struct os_regex **regex, struct error *error) {
    if (!pattern || !*pattern)
        return true;
    struct buffer text = {0};
    char reason[128];
    put_pattern(&text, pattern);
    *regex = text.failed ? NULL : os_regex_compile(text.data, reason, sizeof reason);
    bool is_invalid = !*regex && !text.failed && errno == EINVAL;
    buffer_free(&text);
    if (is_invalid)
        return fail(error, ERROR_USAGE, "invalid function pattern '%s': %s", pattern, reason);
    return *regex || fail_memory(error);
}

bool name_filter_init(struct name_filter *filter, const struct name_patterns *patterns,
                      struct error *error) {
    *filter = (struct name_filter){0};
    if (compile(patterns->include, &filter->include, error) &&
        compile(patterns->exclude, &filter->exclude, error))
        return true;
    name_filter_deinit(filter);
    return false;
}

void name_filter_deinit(struct name_filter *filter) {
    os_regex_free(filter->include);
    os_regex_free(filter->exclude);
    filter->include = filter->exclude = NULL;
}

static bool matches(struct name_filter *filter, const struct os_regex *regex, struct str name) {
    bool is_match;
    filter->failed |= !os_regex_match(regex, name.data, &is_match);
    return is_match;
}

bool name_filter_keeps(struct name_filter *filter, struct str name) {
    return !(filter->exclude && matches(filter, filter->exclude, name)) &&
           (!filter->include || matches(filter, filter->include, name));
}
