#include "formats/sample/filter.h"

#include "formats/sample/tree_sum.h"
#include "profile/name_hash.h"

// A pattern also matches the hash of its own text, which is the only way to name a hashed function.
struct pattern {
    struct name_filter filter;
    uint64_t md5;
};

static bool pattern_init(struct pattern *pattern, const char *text, struct error *error) {
    pattern->md5 = text ? name_hash(str_from(text)) : 0;
    return name_filter_init(&pattern->filter, &(struct name_patterns){.include = text}, error);
}

static bool pattern_matches(struct pattern *pattern, const struct sample_name *name,
                            struct str text) {
    return (name->is_md5 && name->md5 == pattern->md5) || name_filter_keeps(&pattern->filter, text);
}

bool sample_filter(struct sample_sums *sums, const struct name_patterns *patterns,
                   struct diagnostics *diagnostics, struct error *error) {
    struct pattern include = {0}, exclude = {0};
    struct buffer scratch = {0};
    bool ok = pattern_init(&include, patterns->include, error) &&
              pattern_init(&exclude, patterns->exclude, error);
    size_t kept = 0, count = sums->functions.count;
    VEC_FOR (function, &sums->functions) {
        struct str text = name_spell(function->name, &scratch);
        if (ok && pattern_matches(&include, function->name, text) &&
            !(exclude.filter.include && pattern_matches(&exclude, function->name, text)))
            sums->functions.items[kept++] = *function;
        else
            tree_free(&function->tree);
    }
    sums->functions.count = kept;
    ok = ok && (!(include.filter.failed || exclude.filter.failed || scratch.failed) ||
                fail_memory(error));
    name_filter_deinit(&include.filter);
    name_filter_deinit(&exclude.filter);
    buffer_free(&scratch);
    diagnostics_add_filtered(diagnostics, count - kept, count);
    return ok;
}
