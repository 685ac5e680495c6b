#include "api/current_merge.h"

#include "api/status.h"
#include "io/targets.h"
#include "os/os.h"

struct current_merge *current_merge_create(const struct merge_options *options) {
    struct current_merge *current = calloc(1, sizeof *current);
    if (!current || !(current->merger = merger_create(options))) {
        free(current);
        return NULL;
    }
    pthread_mutex_init(&current->lock, NULL);
    return current;
}

void current_merge_destroy(struct current_merge *current) {
    if (!current)
        return;
    merger_destroy(current->merger);
    pthread_mutex_destroy(&current->lock);
    strset_free(&current->texts);
    vec_free(&current->notices);
    free(current);
}

static bool take_input(struct current_merge *current, const struct profmerge_input *given,
                       struct input *input, struct error *error) {
    if (!given->data && !given->name)
        return fail(error, ERROR_USAGE, "an input has neither a path nor data");
    const char *name = given->name ? given->name : "memory";
    if (!given->weight)
        return fail(error, ERROR_USAGE, "%s: the weight must be 1 or more", name);
    uint32_t id;
    if (!strset_add(&current->texts, str_from(name), &id))
        return fail_memory(error);
    *input = (struct input){current->texts.strings.items[id].data, .weight = given->weight};
    if (given->data) {
        input->memory = (struct str){given->data, given->size};
        input->size = given->size;
    }
    return true;
}

static void give_verdict(struct current_merge *current, const struct input *input,
                         struct profmerge_input *out) {
    out->status = PROFMERGE_OK;
    out->message = NULL;
    if (input->status != INPUT_BAD)
        return;
    struct str parts[] = {str_from(input->path), str_from(input->reason)};
    pthread_mutex_lock(&current->lock);
    const char *message = message_keep(&current->texts, parts, COUNT_OF(parts));
    pthread_mutex_unlock(&current->lock);
    out->status = status_of_kind(input->reason_kind);
    out->message = message ? message : "a bad input, and no memory to say more";
}

bool current_merge_add(struct current_merge *current, struct profmerge_input *inputs, size_t count,
                       struct error *error) {
    struct input *taken = array_allocate(count, sizeof *taken);
    bool ok = taken || fail_memory(error);
    pthread_mutex_lock(&current->lock);
    for (size_t i = 0; ok && i < count; i++)
        ok = take_input(current, &inputs[i], &taken[i], error);
    pthread_mutex_unlock(&current->lock);
    ok = ok && merger_add(current->merger, taken, count, error);
    for (size_t i = 0; ok && i < count; i++)
        give_verdict(current, &taken[i], &inputs[i]);
    free(taken);
    return ok;
}

static bool add_notice(struct current_merge *current, enum profmerge_notice_kind kind,
                       const struct str *parts, size_t count) {
    struct profmerge_notice notice = {kind, message_keep(&current->texts, parts, count)};
    return notice.message && vec_push(&current->notices, notice);
}

static bool collect_notices(struct current_merge *current) {
    size_t count;
    const struct input *inputs = merger_inputs(current->merger, &count);
    const struct diagnostics *diagnostics = merger_diagnostics(current->merger);
    bool ok = true;
    for (const struct input *input = inputs; ok && input < inputs + count; input++) {
        if (input->status == INPUT_EMPTY) {
            struct str parts[] = {str_from(input->path), STR("it is empty, and was skipped")};
            ok = add_notice(current, PROFMERGE_NOTICE_EMPTY_INPUT, parts, COUNT_OF(parts));
        } else if (input_is_flawed(input)) {
            struct str parts[] = {str_from(input->path), input->facts.flaw, STR(FLAW_OUTCOME)};
            ok = add_notice(current, PROFMERGE_NOTICE_WARNING, parts, COUNT_OF(parts));
        }
    }
    VEC_FOR (finding, &diagnostics->findings) {
        struct str parts[] = {str_from(inputs[finding->input].path), finding->function,
                              str_from(finding_text(finding->kind))};
        ok = ok && add_notice(current,
                              finding_is_overflow(finding->kind) ? PROFMERGE_NOTICE_OVERFLOW
                                                                 : PROFMERGE_NOTICE_CONFLICT,
                              parts, COUNT_OF(parts));
    }
    VEC_FOR (diagnostic, &diagnostics->general) {
        struct str text = str_from(diagnostic->text);
        ok = ok && add_notice(current,
                              diagnostic->level == DIAGNOSTIC_WARNING ? PROFMERGE_NOTICE_WARNING
                                                                      : PROFMERGE_NOTICE_NOTE,
                              &text, 1);
    }
    return ok;
}

bool current_merge_finish(struct current_merge *current, struct error *error) {
    return merger_finish(current->merger, error) &&
           (collect_notices(current) || fail_memory(error));
}

// It may have come in through memory, where only its size would show it.
static bool may_be_an_input(const struct current_merge *current, const char *path) {
    struct os_file_info info;
    size_t count;
    const struct input *inputs = merger_inputs(current->merger, &count);
    bool found = !os_path_info(path, &info);
    for (const struct input *input = inputs; !found && input < inputs + count; input++)
        found = input->memory.data ? input->size == info.size : paths_collide(input->path, path);
    return found;
}

static bool commit(const struct current_merge *current, struct output *output,
                   struct error *error) {
    if (output_commit(output, error))
        return true;
    if (!output->cannot_replace || !output->durable || may_be_an_input(current, output->target))
        return false;
    output->durable = false;
    return output_commit(output, error);
}

bool current_merge_write(struct current_merge *current, struct output *output,
                         struct error *error) {
    pthread_mutex_lock(&current->lock);
    bool ok = merger_write(current->merger, output, error);
    pthread_mutex_unlock(&current->lock);
    ok = ok && commit(current, output, error);
    output_close(output);
    return ok;
}
