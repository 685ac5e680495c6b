// `show` walks a file record by record, where a merge takes it whole.
#include "command.h"
#include "fuzz.h"

static int show(const char *const *words, size_t count) {
    void *settings = malloc(show_command.settings_size);
    require(settings);
    memcpy(settings, show_command.defaults, show_command.settings_size);
    struct parsed parsed = {0};
    struct error error;
    require(options_parse(show_command.groups, words, count, settings, &parsed, &error));
    int status =
        show_command.run(settings, &(struct invocation){"profmerge", .operands = parsed.operands});
    options_free(show_command.groups, settings, &parsed);
    free(settings);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct str bytes = {(const char *)data, size};
    const char *path = trial_file(bytes);
    const char *details[] = {path,
                             "-o=/dev/null",
                             "--instr",
                             "--all-functions",
                             "--counts",
                             "--ic-targets",
                             "--memop-sizes",
                             "--show-vtables",
                             "--binary-ids",
                             "--temporal-profile-traces",
                             "--topn=3",
                             "--detailed-summary"};
    const char *text[] = {path, "-o=/dev/null", "--instr", "--all-functions", "--text"};
    int status = show(details, COUNT_OF(details));
    show(text, COUNT_OF(text));

    struct merge_options options = trial_options();
    struct input input = trial_input(bytes);
    struct outcome merged = trial_merge(&options, &input, 1);
    require(merged.verdicts[0].status != INPUT_OK || status == EXIT_SUCCESS);
    buffer_free(&merged.output);
    return 0;
}
