#include "merge_messages.h"

#include "base/clock.h"
#include "messages.h"

#include <inttypes.h>
#include <sys/resource.h>

enum { MAX_FINDINGS_SHOWN = 20 };

bool judge_inputs(const struct input *inputs, size_t count, enum failure_mode mode) {
    size_t good = 0, empty = 0, bad = 0;
    const char *first_empty = NULL;
    for (const struct input *input = inputs; input < inputs + count; input++) {
        good += input->status == INPUT_OK;
        bad += input->status == INPUT_BAD;
        if (input->status == INPUT_EMPTY && !empty++)
            first_empty = input->path;
    }
    if (empty)
        say_warning("%zu of %zu inputs %s empty and skipped, perhaps from crashed runs: %s%s",
                    empty, count, empty > 1 ? "are" : "is", first_empty, empty > 1 ? ", ..." : "");
    for (const struct input *input = inputs; input < inputs + count; input++)
        if (input->status == INPUT_BAD)
            say_bad_input(input->path, input->reason);
    if (!bad || mode == FAIL_NEVER || (mode == FAIL_IF_ALL && good))
        return true;
    say_error("no profile can be merged");
    say_note("%zu of %zu inputs %s bad; --failure-mode=%s skips bad inputs", bad, count,
             bad > 1 ? "are" : "is", good ? "all" : "warn");
    return false;
}

void say_findings(const struct merger *merger) {
    size_t input_count;
    const struct input *inputs = merger_inputs(merger, &input_count);
    const struct remarks *remarks = merger_remarks(merger);
    bool was_said[FINDING_KINDS] = {0};
    size_t shown = MIN(remarks->findings.count, MAX_FINDINGS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct finding *finding = &remarks->findings.items[i];
        say_plain("%s: %.*s: %s", inputs[finding->input].path,
                  (int)MIN(finding->function.size, INT32_MAX), finding->function.data,
                  finding_text(finding->kind));
        if (!was_said[finding->kind] && finding_suggests_other_binary(finding->kind))
            say_plain(
                "Make sure that all profile data to be merged is generated from the same binary.");
        was_said[finding->kind] = true;
    }
    if (shown < remarks->findings.count)
        say_note("%zu more messages about single functions are not shown",
                 remarks->findings.count - shown);
}

void stopwatch_lap(struct stopwatch *stopwatch, enum phase phase) {
    double now = clock_seconds();
    stopwatch->seconds[phase] += now - stopwatch->lap_start;
    stopwatch->lap_start = now;
}

void say_stats(const struct merger *merger, const struct stopwatch *stopwatch) {
    struct stats stats = merger_stats(merger);
#define SAY_STAT(name, label) say_plain("%-16s %12" PRIu64, label, stats.name);
    STATS(SAY_STAT)
    say_plain("%-16s %12u", "threads", pool_threads(merger_pool(merger)));
#define SAY_PHASE(constant, label) \
    say_plain("%-16s %12.2f ms", label, 1e3 * stopwatch->seconds[constant]);
    PHASES(SAY_PHASE)
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0)
        say_plain("%-16s %12.1f MiB", "peak memory", (double)usage.ru_maxrss / 1024);
}
