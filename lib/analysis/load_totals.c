#include "analysis/load_totals.h"

bool load_totals(struct loaded_totals *loaded, const char *path, struct error *error) {
    // One profile alone is taken as it is: nothing is sampled, cut or refused as a mixture.
    struct merge_options options = {
        .encoding = ENCODING_TEXT,
        .instr = {.allows_mixed_kinds = true, .traces = {UINT64_MAX, UINT64_MAX}}};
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
    // A program writes every function that it has.
    loaded->totals.may_be_sparse &= input.facts.format != FORMAT_RAW;
    return true;
}

void loaded_totals_free(struct loaded_totals *loaded) {
    function_totals_free(&loaded->totals);
    merger_destroy(loaded->merger);
}
