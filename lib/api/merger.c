// The public merger: lets each call through to the current cycle only in its turn.
#include "api/call_gate.h"
#include "api/current_merge.h"
#include "api/settings.h"
#include "api/status.h"

#include <unistd.h>

struct profmerge_merger {
    struct life life;
    struct settings settings;
    struct cycle *cycle; // NULL after a failed reset
};

static const char *const TURNS[] = {
    [LIFE_OPEN] = "out of turn: the merger has not been finished",
    [LIFE_FINISHING] = "out of turn: the merger is being finished",
    [LIFE_FINISHED] = "out of turn: the merger is finished",
    [LIFE_FAILED] = "out of turn: the merger has failed, and must be reset",
    [LIFE_RESETTING] = "out of turn: the merger is being reset",
};

static enum profmerge_status out_of_turn(enum life_phase found, struct profmerge_error *out) {
    return status_report(out, PROFMERGE_OUT_OF_TURN, TURNS[found]);
}

static bool start_cycle(struct profmerge_merger *merger, struct error *error) {
    cycle_destroy(merger->cycle);
    merger->cycle = cycle_create(&merger->settings.options);
    return merger->cycle || fail_memory(error);
}

enum profmerge_status profmerge_merger_create(const struct profmerge_options *options,
                                              struct profmerge_merger **merger,
                                              struct profmerge_error *error) {
    struct error cause;
    struct profmerge_merger *made = calloc(1, sizeof *made);
    if (made)
        life_init(&made->life);
    bool ok = (made || fail_memory(&cause)) && settings_init(&made->settings, options, &cause) &&
              start_cycle(made, &cause);
    if (!ok)
        profmerge_merger_destroy(made);
    *merger = ok ? made : NULL;
    return status_of(ok, &cause, error);
}

void profmerge_merger_destroy(struct profmerge_merger *merger) {
    if (!merger)
        return;
    cycle_destroy(merger->cycle);
    settings_deinit(&merger->settings);
    life_deinit(&merger->life);
    free(merger);
}

static enum profmerge_status refuse_all(struct profmerge_input *inputs, size_t count,
                                        enum profmerge_status status) {
    for (size_t i = 0; i < count; i++) {
        inputs[i].status = status;
        inputs[i].message = "not added, since the whole call failed";
    }
    return status;
}

static enum profmerge_status add(struct cycle *cycle, struct profmerge_input *inputs, size_t count,
                                 struct profmerge_error *out) {
    struct error cause;
    if (!cycle_add(cycle, inputs, count, &cause))
        return refuse_all(inputs, count, status_of(false, &cause, out));
    for (size_t i = 0; i < count; i++)
        if (inputs[i].status != PROFMERGE_OK)
            return status_report(out, inputs[i].status, inputs[i].message);
    return PROFMERGE_OK;
}

enum profmerge_status profmerge_merger_add_many(struct profmerge_merger *merger,
                                                struct profmerge_input *inputs, size_t count,
                                                struct profmerge_error *error) {
    enum life_phase found;
    if (!life_enter(&merger->life, LIFE_OPEN, &found))
        return refuse_all(inputs, count, out_of_turn(found, error));
    enum profmerge_status status = add(merger->cycle, inputs, count, error);
    life_leave(&merger->life);
    return status;
}

enum profmerge_status profmerge_merger_add_file(struct profmerge_merger *merger, const char *path,
                                                uint64_t weight, struct profmerge_error *error) {
    struct profmerge_input input = {path, .weight = weight};
    return profmerge_merger_add_many(merger, &input, 1, error);
}

enum profmerge_status profmerge_merger_add_memory(struct profmerge_merger *merger, const void *data,
                                                  size_t size, const char *name, uint64_t weight,
                                                  struct profmerge_error *error) {
    if (!data && size)
        return status_report(error, PROFMERGE_INVALID, "an input has a size but no data");
    struct profmerge_input input = {name, data ? data : "", size, .weight = weight};
    return profmerge_merger_add_many(merger, &input, 1, error);
}

enum profmerge_status profmerge_merger_finish(struct profmerge_merger *merger,
                                              struct profmerge_error *error) {
    enum life_phase found;
    if (!life_begin_change(&merger->life, LIFE_ONLY(LIFE_OPEN), LIFE_FINISHING, &found))
        return out_of_turn(found, error);
    struct error cause;
    bool ok = cycle_finish(merger->cycle, &cause);
    life_end_change(&merger->life, ok ? LIFE_FINISHED : LIFE_FAILED);
    return status_of(ok, &cause, error);
}

enum profmerge_status profmerge_merger_write_file(struct profmerge_merger *merger, const char *path,
                                                  struct profmerge_error *error) {
    enum life_phase found;
    if (!life_enter(&merger->life, LIFE_FINISHED, &found))
        return out_of_turn(found, error);
    struct error cause;
    struct output output;
    bool ok = output_open(&output, path, &cause);
    // The old file may have come in through memory, where no path would show it.
    output.durable = ok && output.target && access(output.target, F_OK) == 0;
    ok = ok && cycle_write(merger->cycle, &output, &cause);
    life_leave(&merger->life);
    return status_of(ok, &cause, error);
}

enum profmerge_status profmerge_merger_write_memory(struct profmerge_merger *merger, void **data,
                                                    size_t *size, struct profmerge_error *error) {
    *data = NULL;
    *size = 0;
    enum life_phase found;
    if (!life_enter(&merger->life, LIFE_FINISHED, &found))
        return out_of_turn(found, error);
    struct error cause;
    struct output output;
    struct buffer bytes = {0};
    output_open_memory(&output, &bytes);
    // An empty result has an address too.
    bool ok = cycle_write(merger->cycle, &output, &cause) &&
              (bytes.data || buffer_room(&bytes, 1) || fail_memory(&cause));
    life_leave(&merger->life);
    if (!ok)
        buffer_free(&bytes);
    *data = bytes.data;
    *size = bytes.size;
    return status_of(ok, &cause, error);
}

void profmerge_free(void *data) {
    free(data);
}

const struct profmerge_notice *profmerge_merger_notice(struct profmerge_merger *merger,
                                                       size_t index) {
    enum life_phase found;
    if (!life_enter(&merger->life, LIFE_FINISHED, &found))
        return NULL;
    const struct cycle *cycle = merger->cycle;
    const struct profmerge_notice *notice =
        index < cycle->notices.count ? &cycle->notices.items[index] : NULL;
    life_leave(&merger->life);
    return notice;
}

enum profmerge_status profmerge_merger_reset(struct profmerge_merger *merger,
                                             struct profmerge_error *error) {
    enum life_phase found;
    if (!life_begin_change(&merger->life, LIFE_ONLY(LIFE_FINISHED) | LIFE_ONLY(LIFE_FAILED),
                           LIFE_RESETTING, &found))
        return out_of_turn(found, error);
    struct error cause;
    bool ok = start_cycle(merger, &cause);
    life_end_change(&merger->life, ok ? LIFE_OPEN : LIFE_FAILED);
    return status_of(ok, &cause, error);
}
