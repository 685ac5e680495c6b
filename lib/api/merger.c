// The public merger: lets each call through to the current merge only in its turn.
#include "api/call_gate.h"
#include "api/current_merge.h"
#include "api/settings.h"
#include "api/status.h"
#include "os/os.h"

struct profmerge_merger {
    struct call_gate gate;
    struct settings settings;
    struct current_merge *current; // NULL after a failed reset
};

static const char *const TURNS[] = {
    [MERGER_OPEN] = "out of turn: the merger has not been finished",
    [MERGER_FINISHING] = "out of turn: the merger is being finished",
    [MERGER_FINISHED] = "out of turn: the merger is finished",
    [MERGER_FAILED] = "out of turn: the merger has failed, and must be reset",
    [MERGER_RESETTING] = "out of turn: the merger is being reset",
};

static enum profmerge_status out_of_turn(enum merger_phase found, struct profmerge_error *out) {
    return status_report(out, PROFMERGE_OUT_OF_TURN, TURNS[found]);
}

static bool start_merge(struct profmerge_merger *merger, struct error *error) {
    current_merge_destroy(merger->current);
    merger->current = current_merge_create(&merger->settings.options);
    return merger->current || fail_memory(error);
}

enum profmerge_status profmerge_merger_create(const struct profmerge_options *options,
                                              struct profmerge_merger **merger,
                                              struct profmerge_error *error) {
    struct error cause;
    struct profmerge_merger *made = calloc(1, sizeof *made);
    if (made)
        call_gate_init(&made->gate);
    bool ok = (made || fail_memory(&cause)) && settings_init(&made->settings, options, &cause) &&
              start_merge(made, &cause);
    if (!ok)
        profmerge_merger_destroy(made);
    *merger = ok ? made : NULL;
    return status_of(ok, &cause, error);
}

void profmerge_merger_destroy(struct profmerge_merger *merger) {
    if (!merger)
        return;
    current_merge_destroy(merger->current);
    settings_deinit(&merger->settings);
    call_gate_deinit(&merger->gate);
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

static enum profmerge_status add(struct current_merge *current, struct profmerge_input *inputs,
                                 size_t count, struct profmerge_error *out) {
    struct error cause;
    if (!current_merge_add(current, inputs, count, &cause))
        return refuse_all(inputs, count, status_of(false, &cause, out));
    for (size_t i = 0; i < count; i++)
        if (inputs[i].status != PROFMERGE_OK)
            return status_report(out, inputs[i].status, inputs[i].message);
    return PROFMERGE_OK;
}

enum profmerge_status profmerge_merger_add_many(struct profmerge_merger *merger,
                                                struct profmerge_input *inputs, size_t count,
                                                struct profmerge_error *error) {
    enum merger_phase found;
    if (!call_gate_enter(&merger->gate, MERGER_OPEN, &found))
        return refuse_all(inputs, count, out_of_turn(found, error));
    enum profmerge_status status = add(merger->current, inputs, count, error);
    call_gate_leave(&merger->gate);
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
    enum merger_phase found;
    if (!call_gate_begin_change(&merger->gate, ONLY_PHASE(MERGER_OPEN), MERGER_FINISHING, &found))
        return out_of_turn(found, error);
    struct error cause;
    bool ok = current_merge_finish(merger->current, &cause);
    call_gate_end_change(&merger->gate, ok ? MERGER_FINISHED : MERGER_FAILED);
    return status_of(ok, &cause, error);
}

enum profmerge_status profmerge_merger_write_file(struct profmerge_merger *merger, const char *path,
                                                  struct profmerge_error *error) {
    enum merger_phase found;
    if (!call_gate_enter(&merger->gate, MERGER_FINISHED, &found))
        return out_of_turn(found, error);
    struct error cause;
    struct output output;
    bool ok = output_open(&output, path, &cause);
    // The old file may have come in through memory, where no path would show it.
    output.durable = ok && output.target && os_exists(output.target);
    ok = ok && current_merge_write(merger->current, &output, &cause);
    call_gate_leave(&merger->gate);
    return status_of(ok, &cause, error);
}

enum profmerge_status profmerge_merger_write_memory(struct profmerge_merger *merger, void **data,
                                                    size_t *size, struct profmerge_error *error) {
    *data = NULL;
    *size = 0;
    enum merger_phase found;
    if (!call_gate_enter(&merger->gate, MERGER_FINISHED, &found))
        return out_of_turn(found, error);
    struct error cause;
    struct output output;
    struct buffer bytes = {0};
    output_open_memory(&output, &bytes);
    // An empty result has an address too.
    bool ok = current_merge_write(merger->current, &output, &cause) &&
              (bytes.data || buffer_room(&bytes, 1) || fail_memory(&cause));
    call_gate_leave(&merger->gate);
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
    enum merger_phase found;
    if (!call_gate_enter(&merger->gate, MERGER_FINISHED, &found))
        return NULL;
    const struct current_merge *current = merger->current;
    const struct profmerge_notice *notice =
        index < current->notices.count ? &current->notices.items[index] : NULL;
    call_gate_leave(&merger->gate);
    return notice;
}

enum profmerge_status profmerge_merger_reset(struct profmerge_merger *merger,
                                             struct profmerge_error *error) {
    enum merger_phase found;
    if (!call_gate_begin_change(&merger->gate,
                                ONLY_PHASE(MERGER_FINISHED) | ONLY_PHASE(MERGER_FAILED),
                                MERGER_RESETTING, &found))
        return out_of_turn(found, error);
    struct error cause;
    bool ok = start_merge(merger, &cause);
    call_gate_end_change(&merger->gate, ok ? MERGER_OPEN : MERGER_FAILED);
    return status_of(ok, &cause, error);
}
