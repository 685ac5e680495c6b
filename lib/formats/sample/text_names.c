#include "formats/sample/text_names.h"

#include "base/text.h"
#include "formats/sample/usage.h"
#include "io/lines.h"

// Whether digits, and then a space or nothing, start the text.
static bool starts_with_number(struct str text, bool may_end) {
    size_t size = 0;
    while (size < text.size && is_digit(text.data[size]))
        size++;
    return size && (size == text.size ? may_end : text.data[size] == ' ');
}

// Whether a symbol would read back as itself, wherever it stood.
static bool is_writable(struct str text, bool has_contexts) {
    if (strcspn(text.data, "\n\r: ") == text.size)
        return true;
    if (strcspn(text.data, "\n\r") < text.size || text.data[0] == ' ' ||
        starts_with_number(text, false) || str_starts_with(text, STR("vtables ")) ||
        (has_contexts && strstr(text.data, " @")))
        return false;
    for (text_split(&text, ':'); text.size; text_split(&text, ':'))
        if (has_contexts ? is_digit(text.data[0]) : starts_with_number(text, false))
            return false;
    return true;
}

static bool can_start_line(struct str text) {
    return text_skip_bom(text).size == text.size && !str_starts_with(text, STR("[")) &&
           !str_starts_with(text_trim(text), STR("#"));
}

bool sample_text_refuse_name(struct str text, struct error *error) {
    return fail(error, ERROR_UNSUPPORTED, "the name '%.*s' cannot be written as text",
                (int)MIN(text.size, 1000), text.data);
}

// Quicker than finding out which names are in use.
static bool all_are_writable(const struct name_pool *names, bool has_contexts) {
    for (size_t shard = 0; shard < NAME_SHARDS; shard++)
        VEC_FOR (name, &names->shards[shard].names)
            if (!is_writable((*name)->text, has_contexts))
                return false;
    return true;
}

bool sample_text_check_names(const struct sample_profile *profile, size_t count,
                             struct error *error) {
    const struct sample_function *functions = profile->sums.functions.items;
    bool has_contexts = profile->traits & TRAIT_CONTEXTS;
    for (size_t i = 0; !has_contexts && i < count; i++)
        if (!can_start_line(functions[i].name->text))
            return sample_text_refuse_name(functions[i].name->text, error);
    if (all_are_writable(profile->names, has_contexts))
        return true;
    name_list used = {0};
    const struct sample_name *first = NULL;
    bool ok = names_in_use(functions, count, true, profile->names, profile->pool, &used);
    VEC_FOR (name, &used)
        if (!is_writable((*name)->text, has_contexts) && (!first || name_compare(*name, first) < 0))
            first = *name;
    vec_free(&used);
    return ok ? !first || sample_text_refuse_name(first->text, error) : fail_memory(error);
}
