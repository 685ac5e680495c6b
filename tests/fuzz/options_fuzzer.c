// Each line is a word, and every command parses them. None is run.
#include "base/text.h"
#include "command_line.h"
#include "commands.h"
#include "fuzz.h"

#include <inttypes.h>

// A default may be none of the choices.
static void put_choice(struct buffer *out, const struct option *option, unsigned index) {
    struct str rest = str_from(option->value), choice = text_split(&rest, '|');
    for (; index; index--)
        choice = text_split(&rest, '|');
    if (choice.size)
        buffer_printf(out, "--%s=%.*s", option->name, (int)choice.size, choice.data);
}

// Appends the words that set the option to what `field` holds, each with a NUL after it.
static void put_option(struct buffer *out, const struct option *option, const void *field) {
    const char *name = option->name;
    size_t start = out->size;
    if (option->kind == OPTION_FLAG) {
        buffer_printf(out, "--%s=%d", name, *(const bool *)field);
    } else if (option->kind == OPTION_NUMBER) {
        buffer_printf(out, "--%s=%" PRIu64, name, *(const uint64_t *)field);
    } else if (option->kind == OPTION_REAL) {
        buffer_printf(out, "--%s=%a", name, *(const double *)field);
    } else if (option->kind == OPTION_TEXT && *(const char *const *)field) {
        buffer_printf(out, "--%s=%s", name, *(const char *const *)field);
    } else if (option->kind == OPTION_SELECT && *(const unsigned *)field == option->selected) {
        buffer_printf(out, "--%s", name);
    } else if (option->kind == OPTION_CHOICE) {
        put_choice(out, option, *(const unsigned *)field);
    } else if (option->kind == OPTION_LIST) {
        VEC_FOR (value, (const word_vec *)field)
            buffer_printf(out, "--%s=%s%c", name, *value, '\0');
        return;
    }
    if (out->size > start)
        buffer_put_char(out, '\0');
}

// Parses NUL-terminated words, and appends the settings that they give in the same form.
static bool respell(const struct command *command, struct str text, struct buffer *out) {
    word_vec words = {0};
    while (text.size)
        require(vec_push(&words, text_split(&text, '\0').data));
    struct command_line line;
    struct error error;
    require(command_line_init(&line, command, &error));
    bool ok = command_line_parse(&line, "profmerge", words.items, words.count, &error);
    OPTIONS_FOR (group, option, line.groups.items)
        put_option(out, option, line.settings + group->offset + option->offset);
    buffer_put(out, STR("--\0"));
    VEC_FOR (operand, &line.parsed.operands)
        buffer_printf(out, "%s%c", *operand, '\0');
    command_line_deinit(&line);
    vec_free(&words);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct buffer words = {0};
    for (struct str rest = {(const char *)data, size}; rest.size;) {
        buffer_put(&words, text_split(&rest, '\n'));
        buffer_put_char(&words, '\0');
    }
    for (const struct command *const *command = COMMANDS; *command; command++) {
        struct buffer first = {0}, second = {0};
        if (respell(*command, buffer_str(&words), &first)) {
            require(respell(*command, buffer_str(&first), &second));
            require(str_equal(buffer_str(&first), buffer_str(&second)));
        }
        buffer_free(&first);
        buffer_free(&second);
    }
    buffer_free(&words);
    return 0;
}
