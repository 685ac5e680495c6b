#include "command_line.h"
#include "commands.h"
#include "help.h"
#include "options/llvm_release.h"
#include "os/os.h"
#include "ui/messages.h"
#include "ui/print.h"
#include "ui/terminal.h"

// `command` and its `groups` may be NULL.
static int print_help(const struct parsed *parsed, const char *program,
                      const struct command *command, const struct option_group *groups) {
    struct buffer text = {0};
    struct error error;
    unsigned llvm;
    if (parsed->wants_help && command)
        help_put_command(&text, program, command, groups);
    else if (parsed->wants_help)
        help_put_overview(&text, program);
    else if (llvm_release(NO_RELEASE_OPTION, program, &llvm, &error))
        help_put_version(&text, llvm ? llvm : DEFAULT_LLVM);
    else
        return say_failure(&error);
    return print_all("-", &text);
}

static int run_command(const struct command *command, const char *program, const char *const *words,
                       size_t count) {
    struct command_line line;
    struct error error;
    int status = MAX(command->trouble_status, EXIT_FAILURE);
    bool is_ready = command_line_init(&line, command, &error);
    bool is_parsed = is_ready && command_line_parse(&line, program, words, count, &error);
    if (is_ready && !line.parsed.allows_colour)
        terminal_forbid_colour();
    if (!is_ready)
        say_failure(&error);
    else if (!is_parsed)
        say_plain("%s: %s (see '%s %s --help')", program, error.text, program, command->name);
    else if (line.parsed.wants_help || line.parsed.wants_version)
        status = print_help(&line.parsed, program, command, line.groups.items);
    else
        status = command->run(line.settings, &line.invocation);
    command_line_deinit(&line);
    return status;
}

static int run_without_command(const char *program, const char *word) {
    static const struct option_group none = {0};
    struct parsed parsed = {0};
    struct error error;
    options_parse(&none, &word, 1, NULL, &parsed, &error);
    options_free(&none, NULL, &parsed);
    if (parsed.wants_help || parsed.wants_version)
        return print_help(&parsed, program, NULL, NULL);
    const struct command *nearest = &merge_command;
    for (const struct command *const *command = COMMANDS; *command; command++)
        if (edit_distance(str_from(word), str_from((*command)->name)) <
            edit_distance(str_from(word), str_from(nearest->name)))
            nearest = *command;
    say_plain("%s: Unknown subcommand '%s'. Did you mean '%s'? (see '%s --help')", program, word,
              nearest->name, program);
    return EXIT_FAILURE;
}

static const struct command *find_command(const char *name) {
    const struct command *const *command = COMMANDS;
    while (*command && strcmp(name, (*command)->name) != 0)
        command++;
    return *command;
}

static int run(const char *program, const word_vec *words) {
    if (!words->count) {
        say_plain("%s: No subcommand specified! Run %s --help for usage.", program, program);
        return EXIT_FAILURE;
    }
    const struct command *command = find_command(words->items[0]);
    return command ? run_command(command, program, words->items + 1, words->count - 1)
                   : run_without_command(program, words->items[0]);
}

int main(int argc, char **argv) {
    os_survive_file_size_limit();
    os_tune_heap();
    const char *program = argc ? os_path_name(argv[0]) : "profmerge";
    struct arguments arguments = {0};
    struct error error;
    bool ok = true;
    for (int i = 1; ok && i < argc; i++)
        ok = arguments_add(&arguments, argv[i], &error);
    int status = ok ? run(program, &arguments.words) : say_failure(&error);
    const struct command *command = ok ? NULL : find_command(argv[1]);
    if (command)
        status = MAX(command->trouble_status, status);
    arguments_free(&arguments);
    return status;
}
