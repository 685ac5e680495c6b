#include "help.h"

#include "base/text.h"
#include "commands.h"
#include "version.h"

enum { HELP_COLUMN = 32, LINE_WIDTH = 100 };

// Goes on from `line_start`, where the current line began.
static void put_wrapped(struct buffer *out, size_t line_start, const char *text) {
    for (struct str rest = str_from(text); rest.size;) {
        struct str word = text_split(&rest, ' ');
        bool is_first = word.data == text;
        size_t column = out->size - line_start;
        if (is_first ? column + 2 > HELP_COLUMN : column + 1 + word.size > LINE_WIDTH) {
            buffer_put_char(out, '\n');
            line_start = out->size;
            column = 0;
        }
        buffer_printf(out, "%*s", column < HELP_COLUMN ? (int)(HELP_COLUMN - column) : 1, "");
        buffer_put(out, word);
    }
    buffer_put_char(out, '\n');
}

static void put_option(struct buffer *out, const struct option *option) {
    size_t line_start = out->size;
    buffer_put_text(out, "  ");
    if (option->letter)
        buffer_printf(out, "-%c, ", option->letter);
    buffer_printf(out, "--%s", option->name);
    if (option_takes_value(option))
        buffer_printf(out, "=%s", option->value);
    put_wrapped(out, line_start, option->help);
}

void help_put_command(struct buffer *out, const char *program, const struct command *command,
                      const struct option_group *groups) {
    buffer_printf(out, "OVERVIEW: %s\n\nUSAGE: %s %s [options] %s\n", command->summary, program,
                  command->name, command->operands);
    const struct option_group *titled = NULL;
    OPTIONS_FOR (group, option, groups) {
        if (option->kind == OPTION_REFUSED)
            continue;
        if (group != titled)
            buffer_printf(out, "\n%s:\n", group->title);
        titled = group;
        put_option(out, option);
    }
}

void help_put_overview(struct buffer *out, const char *program) {
    buffer_printf(out,
                  "OVERVIEW: Merges and examines compiler profiles, in place of llvm-profdata\n\n"
                  "USAGE: %s SUBCOMMAND [options]\n\nSUBCOMMANDS:\n",
                  program);
    for (const struct command *const *command = COMMANDS; *command; command++)
        buffer_printf(out, "  %-8s - %s\n", (*command)->name, (*command)->summary);
    buffer_printf(out,
                  "\nType \"%s SUBCOMMAND --help\" for its options. Options take one dash or two, "
                  "and @FILE\nstands for the words in FILE.\n",
                  program);
}

void help_put_version(struct buffer *out, unsigned llvm) {
    buffer_printf(out, "profmerge " PROFMERGE_VERSION "\n  Stands in for LLVM version %u.0.0\n",
                  llvm);
}
