#include "profile/remapping.h"

#include "base/text.h"
#include "io/lines.h"
#include "profile/name_hash.h"

#include <inttypes.h>

static struct str take_word(struct str *line) {
    struct str word = {line->data, 0};
    while (word.size < line->size && !is_space(line->data[word.size]))
        word.size++;
    *line = text_trim(str_skip(*line, word.size));
    return word;
}

static bool add_pair(struct remapping *remapping, struct str old_name, struct str new_name) {
    if (strset_find(&remapping->old_names, old_name, NULL))
        return true;
    struct renamed renamed = {{arena_copy(&remapping->old_names.text, new_name), new_name.size},
                              name_hash(new_name),
                              name_hash(old_name)};
    if (!renamed.name.data || !table_reserve(&remapping->by_old_hash, 1) ||
        !vec_push(&remapping->new_names, renamed))
        return false;
    table_insert(&remapping->by_old_hash, renamed.old_name_hash,
                 (uint32_t)remapping->new_names.count - 1);
    return strset_add(&remapping->old_names, old_name, NULL);
}

bool remapping_load(struct remapping *remapping, const char *path, struct error *error) {
    struct buffer contents = {0};
    struct lines lines;
    bool ok = lines_load(path, &contents, &lines, error);
    for (struct str line; ok && lines_next(&lines, &line);) {
        struct str old_name = take_word(&line), new_name = take_word(&line);
        if (!new_name.size || line.size)
            ok = fail(error, ERROR_DAMAGED,
                      "%s:%" PRIu64 ": unexpected line in remapping file: expected 'old_symbol "
                      "new_symbol'",
                      path, lines.number);
        else
            ok = add_pair(remapping, old_name, new_name) || fail_memory(error);
    }
    buffer_free(&contents);
    return ok;
}

void remapping_free(struct remapping *remapping) {
    strset_free(&remapping->old_names);
    vec_free(&remapping->new_names);
    table_free(&remapping->by_old_hash);
}
