// profmerge check
#include "base/escape.h"
#include "input_tally.h"
#include "profile/build_ids.h"
#include "report.h"
#include "ui/messages.h"
#include "ui/print.h"

struct check_settings {
    struct input_settings inputs;
    bool is_strict;
};

static const struct option OPTIONS[] = {
    {"strict", NULL, "Fail on an empty input too", FLAG_IN(struct check_settings, is_strict)},
    {0},
};

// Counts how often each text comes.
struct census {
    struct strset texts;
    VEC(size_t) counts;
    struct buffer text; // the one being put together
};

static void census_count(struct census *census) {
    uint32_t id;
    if (!strset_add(&census->texts, buffer_str(&census->text), &id) ||
        (id >= census->counts.count && !vec_push(&census->counts, 0)))
        census->text.failed = true;
    if (!census->text.failed)
        census->counts.items[id]++;
    census->text.size = 0;
}

static void census_put_and_free(struct census *census, const char *title, struct buffer *out) {
    struct str *sorted = strset_sorted(&census->texts);
    out->failed |= !sorted || census->text.failed;
    for (uint32_t i = 0, id; !out->failed && i < census->texts.strings.count; i++)
        if (strset_find(&census->texts, sorted[i], &id))
            buffer_printf(out, "%s%9zu  %s\n", i ? "" : title, census->counts.items[id],
                          sorted[i].data);
    free(sorted);
    strset_free(&census->texts);
    vec_free(&census->counts);
    buffer_free(&census->text);
}

static void put_summary(const input_vec *inputs, struct buffer *out) {
    struct census formats = {0}, binaries = {0};
    VEC_FOR (input, inputs) {
        if (input->status != INPUT_OK)
            continue;
        buffer_put_text(&formats.text, input->facts.format->name);
        if (input->facts.version)
            buffer_printf(&formats.text, " version %u", input->facts.version);
        census_count(&formats);
        if (!input->facts.build_ids.size) {
            buffer_put_text(&binaries.text, "(no build id)");
            census_count(&binaries);
        }
        for (struct str ids = input->facts.build_ids, id; build_ids_next(&ids, &id);) {
            buffer_put_hex_bytes(&binaries.text, id);
            census_count(&binaries);
        }
    }
    struct input_tally tally = tally_inputs(inputs->items, inputs->count);
    buffer_printf(out, "%zu input%s: %zu ok, %zu empty, %zu bad\n", inputs->count,
                  inputs->count == 1 ? "" : "s", tally.good, tally.empty, tally.bad);
    census_put_and_free(&formats, "By format:\n", out);
    census_put_and_free(&binaries, "By binary:\n", out);
}

static void put_faults(const input_vec *inputs, struct buffer *out) {
    VEC_FOR (input, inputs) {
        if (input->status == INPUT_OK)
            continue;
        buffer_put_escaped(out, str_from(input->path));
        buffer_put_text(out, input->status == INPUT_BAD ? ": bad: " : ": empty");
        if (input->status == INPUT_BAD)
            buffer_put_escaped(out, str_from(input->reason));
        buffer_put_char(out, '\n');
    }
}

static bool read_all(struct input_reading *reading, const struct invocation *invocation,
                     struct error *error) {
    struct merge_options options = {.only_checks = true};
    if (!input_reading_gather(reading, invocation, error) ||
        !input_reading_start(reading, invocation, options, error) ||
        !input_reading_expand(reading, &(struct expansion){0}, error))
        return false;
    return reading->list.inputs.count
               ? input_reading_read(reading, error)
               : fail(error, ERROR_USAGE, "no input files specified. See %s check -help",
                      invocation->program);
}

// Why it fails, or NULL.
static const char *judge(const struct check_settings *settings, const input_vec *inputs) {
    struct input_tally tally = tally_inputs(inputs->items, inputs->count);
    return tally.bad                            ? "some inputs are bad"
           : tally.directories == inputs->count ? "the directories hold no input"
           : settings->is_strict && tally.empty ? "some inputs are empty"
                                                : NULL;
}

static int run(void *argument, const struct invocation *invocation) {
    const struct check_settings *settings = argument;
    struct input_reading reading = {.settings = &settings->inputs};
    const input_vec *inputs = &reading.list.inputs;
    struct error error, report_error;
    int status = read_all(&reading, invocation, &error) ? EXIT_SUCCESS : say_failure(&error);
    struct outcome outcome = {.failure = status ? error.text : NULL};
    if (!outcome.failure) {
        outcome.failure = judge(settings, inputs);
        struct buffer text = {0};
        put_faults(inputs, &text);
        put_summary(inputs, &text);
        // A report on standard output stands alone there.
        if (reading.settings->report && strcmp(reading.settings->report, "-") == 0)
            text.size = 0;
        status = print_all("-", &text);
    }
    if (!report_write(&reading, &outcome, &report_error))
        status = say_failure(&report_error);
    input_reading_free(&reading);
    return outcome.failure ? EXIT_FAILURE : status;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE|DIRECTORY...",
    .summary = "Find the damaged and empty profiles among many",
    .groups =
        (const struct option_group[]){{"Inputs", INPUT_OPTIONS, 0}, {"Verdict", OPTIONS, 0}, {0}},
    .takes = {[OPTIONS_TO_READ] = true},
    .defaults = &(const struct check_settings){.is_strict = false},
    .settings_size = sizeof(struct check_settings),
    .run = run,
};
