#include "analysis/load_totals.h"

bool load_totals(struct loaded_totals *loaded, const char *path, struct error *error) {
    struct merge_options options = {.request = {ENCODING_TEXT, .takes_all_as_it_is = true}};
    struct input input = {.path = path, .weight = 1};
    struct merger *merger = loaded->merger = merger_create(&options);
    if (!merger)
        return fail_memory(error);
    if (!merger_add(merger, &input, 1, error))
        return false;
    if (input.status == INPUT_BAD)
        return fail(error, ERROR_DAMAGED, "%s: %s", path, input.reason);
    if (!merger_finish(merger, error))
        return false;
    const struct family *family = merger_family(merger);
    if (!family->totals(merger_result(merger, family), &loaded->totals, error))
        return false;
    loaded->totals.may_be_sparse &= !input.facts.format->is_written_by_programs;
    return true;
}

void loaded_totals_free(struct loaded_totals *loaded) {
    function_totals_free(&loaded->totals);
    merger_destroy(loaded->merger);
}
