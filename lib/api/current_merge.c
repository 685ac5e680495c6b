#include "api/current_merge.h"

#include "api/status.h"
#include "io/paths.h"

#include <sys/stat.h>

struct cycle *cycle_create(const struct merge_options *options) {
    struct cycle *cycle = calloc(1, sizeof *cycle);
    if (!cycle || !(cycle->merger = merger_create(options))) {
        free(cycle);
        return NULL;
    }
    pthread_mutex_init(&cycle->lock, NULL);
    return cycle;
}

void cycle_destroy(struct cycle *cycle) {
    if (!cycle)
        return;
    merger_destroy(cycle->merger);
    pthread_mutex_destroy(&cycle->lock);
    strset_free(&cycle->texts);
    vec_free(&cycle->notices);
    free(cycle);
}

static bool take_input(struct cycle *cycle, const struct profmerge_input *given,
                       struct input *input, struct error *error) {
    if (!given->data && !given->name)
        return fail(error, ERROR_USAGE, "an input has neither a path nor data");
    const char *name = given->name ? given->name : "memory";
    if (!given->weight)
        return fail(error, ERROR_USAGE, "%s: the weight must be 1 or more", name);
    uint32_t id;
    if (!strset_add(&cycle->texts, str_from(name), &id))
        return fail_memory(error);
    *input = (struct input){cycle->texts.strings.items[id].data, .weight = given->weight};
    if (given->data) {
        input->memory = (struct str){given->data, given->size};
        input->size = given->size;
    }
    return true;
}

static void give_verdict(struct cycle *cycle, const struct input *input,
                         struct profmerge_input *out) {
    out->status = PROFMERGE_OK;
    out->message = NULL;
    if (input->status != INPUT_BAD)
        return;
    struct str parts[] = {str_from(input->path), str_from(input->reason)};
    pthread_mutex_lock(&cycle->lock);
    const char *message = message_keep(&cycle->texts, parts, COUNT_OF(parts));
    pthread_mutex_unlock(&cycle->lock);
    out->status = status_of_kind(input->reason_kind);
    out->message = message ? message : "a bad input, and no memory to say more";
}

bool cycle_add(struct cycle *cycle, struct profmerge_input *inputs, size_t count,
               struct error *error) {
    struct input *taken = array_allocate(count, sizeof *taken);
    bool ok = taken || fail_memory(error);
    pthread_mutex_lock(&cycle->lock);
    for (size_t i = 0; ok && i < count; i++)
        ok = take_input(cycle, &inputs[i], &taken[i], error);
    pthread_mutex_unlock(&cycle->lock);
    ok = ok && merger_add(cycle->merger, taken, count, error);
    for (size_t i = 0; ok && i < count; i++)
        give_verdict(cycle, &taken[i], &inputs[i]);
    free(taken);
    return ok;
}

static bool add_notice(struct cycle *cycle, enum profmerge_notice_kind kind,
                       const struct str *parts, size_t count) {
    struct profmerge_notice notice = {kind, message_keep(&cycle->texts, parts, count)};
    return notice.message && vec_push(&cycle->notices, notice);
}

static bool collect_notices(struct cycle *cycle) {
    size_t count;
    const struct input *inputs = merger_inputs(cycle->merger, &count);
    const struct remarks *remarks = merger_remarks(cycle->merger);
    bool ok = true;
    for (const struct input *input = inputs; ok && input < inputs + count; input++) {
        if (input->status == INPUT_EMPTY) {
            struct str parts[] = {str_from(input->path), STR("it is empty, and was skipped")};
            ok = add_notice(cycle, PROFMERGE_NOTICE_EMPTY_INPUT, parts, COUNT_OF(parts));
        } else if (input_is_flawed(input)) {
            struct str parts[] = {str_from(input->path), input->facts.flaw, STR(FLAW_OUTCOME)};
            ok = add_notice(cycle, PROFMERGE_NOTICE_WARNING, parts, COUNT_OF(parts));
        }
    }
    VEC_FOR (finding, &remarks->findings) {
        struct str parts[] = {str_from(inputs[finding->input].path), finding->function,
                              str_from(finding_text(finding->kind))};
        ok = ok && add_notice(cycle,
                              finding_is_overflow(finding->kind) ? PROFMERGE_NOTICE_OVERFLOW
                                                                 : PROFMERGE_NOTICE_CONFLICT,
                              parts, COUNT_OF(parts));
    }
    VEC_FOR (remark, &remarks->general) {
        struct str text = str_from(remark->text);
        ok = ok && add_notice(cycle,
                              remark->level == REMARK_WARNING ? PROFMERGE_NOTICE_WARNING
                                                              : PROFMERGE_NOTICE_NOTE,
                              &text, 1);
    }
    return ok;
}

bool cycle_finish(struct cycle *cycle, struct error *error) {
    return merger_finish(cycle->merger, error) && (collect_notices(cycle) || fail_memory(error));
}

// It may have come in through memory, where only its size would show it.
static bool may_be_an_input(const struct cycle *cycle, const char *path) {
    struct stat status;
    size_t count;
    const struct input *inputs = merger_inputs(cycle->merger, &count);
    bool found = stat(path, &status) != 0;
    for (const struct input *input = inputs; !found && input < inputs + count; input++)
        found = input->memory.data ? input->size == (uint64_t)status.st_size
                                   : paths_collide(input->path, path);
    return found;
}

static bool commit(const struct cycle *cycle, struct output *output, struct error *error) {
    if (output_commit(output, error))
        return true;
    if (!output->cannot_replace || !output->durable || may_be_an_input(cycle, output->target))
        return false;
    output->durable = false;
    return output_commit(output, error);
}

bool cycle_write(struct cycle *cycle, struct output *output, struct error *error) {
    pthread_mutex_lock(&cycle->lock);
    bool ok = merger_write(cycle->merger, output, error);
    pthread_mutex_unlock(&cycle->lock);
    ok = ok && commit(cycle, output, error);
    output_close(output);
    return ok;
}
