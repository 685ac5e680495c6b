#include "update.h"

#include "merge/receipts.h"
#include "merge/recovery.h"

#include <errno.h>

bool update_begin(struct update *update, struct input_list *list, struct expansion *expansion,
                  struct error *error) {
    const struct update_settings *settings = update->settings;
    *expansion =
        (struct expansion){.output = update->output,
                           .updates_output = settings->adds_to_output,
                           .keeps_aliases = settings->removes_inputs,
                           .expects_emptied = settings->adds_to_output && settings->removes_inputs};
    if (!settings->adds_to_output && !settings->removes_inputs)
        return true;
    if (!output_lock_take(&update->lock, update->output, error))
        return false;
    if (settings->adds_to_output && settings->removes_inputs) {
        update->receipt = receipt_for(list);
        expansion->excuses_missing = receipts_hold(update->lock.target, update->receipt);
    }
    return claims_recover(update->lock.target, list, error);
}

static bool put_old_output_first(struct update *update, input_vec *inputs, struct error *error) {
    struct stat status;
    if (stat(update->lock.target, &status) != 0)
        return errno == ENOENT || fail_system(error, errno, update->output);
    // As mktemp leaves it.
    if (!status.st_size)
        return true;
    if (!vec_reserve(inputs, 1))
        return fail_memory(error);
    memmove(inputs->items + 1, inputs->items, inputs->count++ * sizeof *inputs->items);
    inputs->items[0] = (struct input){.path = update->output,
                                      .weight = 1,
                                      .size = (uint64_t)status.st_size,
                                      .is_old_output = true};
    update->old_outputs = 1;
    return true;
}

bool update_enlist(struct update *update, struct input_list *list, struct error *error) {
    if (update->settings->adds_to_output && !put_old_output_first(update, &list->inputs, error))
        return false;
    update->has_claims = update->settings->removes_inputs;
    return !update->has_claims || claims_take(&update->claims, list, update->lock.target, error);
}

bool update_seal(struct update *update, const struct input_list *list, struct output *output,
                 struct error *error) {
    if (!update->lock.is_held)
        return true;
    output->durable = true;
    if (update->settings->adds_to_output)
        receipts_pass_on(output, update->receipt);
    return !update->has_claims || claims_seal(&update->claims, list, output, error);
}

bool update_end(struct update *update, struct error *error) {
    bool ok = !update->has_claims || claims_recover(update->lock.target, NULL, error);
    output_lock_release(&update->lock);
    return ok;
}

void update_free(struct update *update) {
    claims_free(&update->claims);
}
