#include "report.h"

#include "base/text.h"
#include "io/targets.h"
#include "ui/print.h"
#include "ui/profile_keys.h"

#include <errno.h>

enum { FLUSH_BYTES = 1 << 20 };

bool report_check(const struct input_reading *reading, const char *output, struct error *error) {
    const char *report = reading->settings->report;
    if (report && output && paths_collide(report, output))
        return fail(error, ERROR_USAGE, "%s: the report and the output cannot be the same", report);
    // Once the output is replaced, a failure would invite a second run, and double counts.
    char *target = NULL;
    struct output trial;
    bool ok = !report || path_find_target(report, &target) || fail_system(error, errno, report);
    if (ok && target && (ok = output_open(&trial, report, error)))
        output_close(&trial);
    free(target);
    return ok;
}

static void put_input(struct document *document, const struct input *input) {
    static const char *const statuses[] = {
        [INPUT_UNREAD] = "skipped", [INPUT_OK] = "ok",           [INPUT_EMPTY] = "empty",
        [INPUT_BAD] = "bad",        [INPUT_SKIPPED] = "skipped", [INPUT_DEFERRED] = "skipped"};
    document_map(document, NULL);
    document_string(document, "path", input->path);
    document_string(document, "status", statuses[input->status]);
    document_string(document, "reason",
                    input->status == INPUT_UNREAD ? "the command failed before it was read"
                    : input->status == INPUT_EMPTY && !input->reason ? "the file is empty"
                                                                     : input->reason);
    if (input_is_flawed(input))
        document_text(document, "left_out", input->facts.flaw);
    document_format_and_version(document, input->facts.format, input->facts.version);
    document_number(document, "weight", input->weight);
    document_build_ids(document, input->facts.build_ids);
    document_end(document);
}

static void put_findings(struct document *document, const struct merger *merger,
                         bool wants_overflows) {
    document_list(document, wants_overflows ? "overflows" : "conflicts");
    size_t count;
    if (merger && merger_family(merger)) {
        const struct input *inputs = merger_inputs(merger, &count);
        VEC_FOR (finding, &merger_diagnostics(merger)->findings) {
            if (finding_is_overflow(finding->kind) != wants_overflows)
                continue;
            document_map(document, NULL);
            document_text(document, "function", finding->function);
            document_string(document, "path", inputs[finding->input].path);
            document_string(document, "reason", finding_text(finding->kind));
            document_end(document);
        }
    }
    document_end(document);
}

static void put_output(struct document *document, const struct merger *merger,
                       const struct outcome *outcome) {
    if (!outcome->output) {
        document_null(document, "output");
        return;
    }
    const struct family *family = merger_family(merger);
    struct headline headline = family->headline(merger_result(merger, family));
    document_map(document, "output");
    document_string(document, "path", outcome->output);
    document_format_and_version(document, headline.format, headline.version);
    document_map(document, "summary");
    document_number(document, "functions", headline.functions);
    document_number(document, "counters", headline.counters);
    document_number(document, "total_count", headline.total_count);
    document_number(document, "max_count", headline.max_count);
    document_end(document);
    document_end(document);
}

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), size = strlen(ending);
    return length >= size &&
           text_equal_in_any_case(str_from(path + length - size), str_from(ending));
}

// Whatever went wrong, a report must not take the place of a profile that was given as an input.
static bool names_an_input(const struct input_reading *reading) {
    VEC_FOR (input, &reading->list.inputs)
        if (input->status == INPUT_UNREAD && paths_collide(input->path, reading->settings->report))
            return true;
    return false;
}

bool report_write(const struct input_reading *reading, const struct outcome *outcome,
                  struct error *error) {
    const char *path = reading->settings->report;
    struct output output;
    if (!path || names_an_input(reading))
        return true;
    if (!output_open(&output, path, error))
        return false;
    struct buffer text = {0};
    struct document document;
    document_open(&document,
                  ends_with(path, ".yaml") || ends_with(path, ".yml") ? SHOW_YAML : SHOW_JSON,
                  &text);
    document_map(&document, NULL);
    document_flag(&document, "success", !outcome->failure);
    document_string(&document, "error", outcome->failure);
    document_list(&document, "inputs");
    bool ok = true;
    for (size_t i = 0; ok && i < reading->list.inputs.count; i++) {
        put_input(&document, &reading->list.inputs.items[i]);
        ok = text.size < FLUSH_BYTES || output_flush(&output, &text, error);
    }
    document_end(&document);
    put_findings(&document, reading->merger, false);
    put_findings(&document, reading->merger, true);
    put_output(&document, reading->merger, outcome);
    document_close(&document);
    ok = ok && output_flush(&output, &text, error) && output_commit(&output, error);
    output_close(&output);
    buffer_free(&text);
    return ok;
}
