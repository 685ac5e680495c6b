#include "update.h"

#include "io/targets.h"
#include "os/os.h"

#include <errno.h>

bool update_begin(struct update *update, struct input_list *list, struct pool *pool,
                  struct expansion *expansion, struct error *error) {
    const struct update_settings *settings = update->settings;
    bool is_repeatable = settings->adds_to_output && settings->removes_inputs;
    *expansion = (struct expansion){.output = update->output,
                                    .updates_output = settings->adds_to_output,
                                    .is_for_a_round = settings->removes_inputs,
                                    .expects_emptied = is_repeatable};
    if (!settings->adds_to_output && !settings->removes_inputs)
        return true;
    if (!output_lock_take(&update->lock, update->output, error))
        return false;
    if (is_repeatable)
        update->command = command_id_of(list);
    struct recovery *earlier = &update->earlier;
    *earlier = (struct recovery){update->lock.target, .pool = pool};
    if (!recovery_begin(earlier, list, error))
        return false;
    expansion->given_back = earlier->given_back.items;
    expansion->given_back_count = earlier->given_back.count;
    // A copy of the workspace may have lost the output's finished commands, but not the journal's.
    uint64_t command = update->command.of_command;
    expansion->excuses_missing =
        command && (finished_commands_include(update->lock.target, update->command) ||
                    (earlier->outcome == ROUND_COMMITTED && earlier->journal.command == command));
    return true;
}

bool update_recover(struct update *update, struct input_list *list, struct error *error) {
    return !update->lock.is_held || recovery_end(&update->earlier, list, error);
}

// To name the output once, as it is, amounts to --update.
static bool drop_named_output(const struct update *update, input_vec *inputs, struct error *error) {
    struct input *named = NULL;
    size_t times = 0;
    VEC_FOR (input, inputs) {
        if (input->was_named && !input->file && paths_collide(input->path, update->output)) {
            named = input;
            times++;
        }
    }
    if (times != 1 || named->weight != 1 || named->share)
        return fail(error, ERROR_USAGE,
                    "%s: it exists, and may be all that is left of the inputs of an earlier "
                    "--remove-inputs: add to it with --update, or remove it first",
                    update->output);
    memmove(named, named + 1, (size_t)(inputs->items + --inputs->count - named) * sizeof *named);
    return true;
}

static bool put_old_output_first(struct update *update, input_vec *inputs, struct error *error) {
    struct os_file_info info;
    if (!os_path_info(update->lock.target, &info))
        return errno == ENOENT || fail_system(error, errno, update->output);
    // As mktemp leaves it.
    if (!info.size)
        return true;
    if (!update->settings->adds_to_output && !drop_named_output(update, inputs, error))
        return false;
    if (!vec_reserve(inputs, 1))
        return fail_memory(error);
    memmove(inputs->items + 1, inputs->items, inputs->count++ * sizeof *inputs->items);
    inputs->items[0] = (struct input){
        .path = update->output, .weight = 1, .size = info.size, .is_old_output = true};
    update->old_outputs = 1;
    return true;
}

bool update_enlist(struct update *update, struct input_list *list, struct error *error) {
    if (update->lock.is_held && !put_old_output_first(update, &list->inputs, error))
        return false;
    if (!update->settings->removes_inputs)
        return true;
    update->round = (struct round){update->lock.target, update->earlier.pool,
                                   .journal.command = update->command.of_command};
    return round_take(&update->round, list, error);
}

bool update_seal(struct update *update, const struct input_list *list, struct output *output,
                 struct error *error) {
    if (!update->lock.is_held)
        return true;
    output->durable = true;
    if (update->settings->adds_to_output)
        finished_commands_pass_on(output, update->command);
    return !update->round.target || round_seal(&update->round, list, output, error);
}

bool update_end(struct update *update, struct error *error) {
    struct recovery own = {update->round.target, .pool = update->round.pool};
    bool ok = !own.target || (recovery_begin(&own, NULL, error) && recovery_end(&own, NULL, error));
    recovery_free(&own);
    output_lock_release(&update->lock);
    return ok;
}

void update_free(struct update *update) {
    recovery_free(&update->earlier);
    round_free(&update->round);
}
