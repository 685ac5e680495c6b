// `show` walks a file record by record, where a merge takes it whole.
#include "command_line.h"
#include "commands.h"
#include "fuzz.h"

static int show(const char *const *words, size_t count) {
    struct command_line line;
    struct error error;
    require(command_line_init(&line, &show_command, &error) &&
            command_line_parse(&line, "profmerge", words, count, &error));
    int status = show_command.run(line.settings, &line.invocation);
    command_line_deinit(&line);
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
