#include "command_line.h"

#include "families.h"

static size_t aligned(size_t size) {
    size_t unit = _Alignof(max_align_t);
    return (size + unit - 1) / unit * unit;
}

static bool add_group(struct command_line *line, struct option_group group, size_t offset) {
    group.offset += offset;
    return !group.title || vec_push(&line->groups, group);
}

static bool add_choices(struct command_line *line, size_t offset) {
    for (enum family_row row = 0; row < FAMILY_COUNT; row++)
        line->choices[row] =
            (struct option){family_commands(row)->flag, .help = family_commands(row)->flag_help,
                            .kind = OPTION_SELECT, .selected = row + 1};
    return add_group(
        line, (struct option_group){"Kind of profile (default: go by content)", line->choices, 0},
        offset);
}

// The settings are the command's, then the choice of a family, then each family's.
static bool fill_in(struct command_line *line, const struct command *command) {
    size_t choice_offset = aligned(command->settings_size), offsets[FAMILY_COUNT];
    size_t size = aligned(choice_offset + sizeof *line->choice);
    for (enum family_row row = 0; row < FAMILY_COUNT; row++) {
        offsets[row] = size;
        size += aligned(family_commands(row)->settings_size);
    }
    if (!(line->settings = calloc(1, size)))
        return false;
    memcpy(line->settings, command->defaults, command->settings_size);
    line->choice = (const unsigned *)(line->settings + choice_offset);
    for (enum family_row row = 0; row < FAMILY_COUNT; row++) {
        const struct family_commands *family = family_commands(row);
        line->invocation.family_settings[row] = line->settings + offsets[row];
        if (family->defaults)
            memcpy(line->settings + offsets[row], family->defaults, family->settings_size);
    }

    bool ok = true;
    for (const struct option_group *group = command->groups; ok && group->title; group++)
        ok = add_group(line, *group, 0);
    if (memchr(command->takes, true, sizeof command->takes))
        ok = ok && add_choices(line, choice_offset);
    for (enum family_row row = 0; row < FAMILY_COUNT; row++)
        for (enum option_set set = 0; ok && set < OPTION_SETS; set++)
            ok = !command->takes[set] ||
                 add_group(line, family_commands(row)->options[set], offsets[row]);
    return ok && vec_push(&line->groups, (struct option_group){0});
}

bool command_line_init(struct command_line *line, const struct command *command,
                       struct error *error) {
    *line = (struct command_line){0};
    if (fill_in(line, command))
        return true;
    vec_free(&line->groups);
    return fail_memory(error);
}

void command_line_deinit(struct command_line *line) {
    if (line->groups.count) {
        for (enum family_row row = 0; row < FAMILY_COUNT; row++)
            if (family_commands(row)->release)
                family_commands(row)->release(line->invocation.family_settings[row]);
        options_free(line->groups.items, line->settings, &line->parsed);
    }
    vec_free(&line->groups);
    free(line->settings);
}

bool command_line_parse(struct command_line *line, const char *program, const char *const *words,
                        size_t count, struct error *error) {
    bool ok = options_parse(line->groups.items, words, count, line->settings, &line->parsed, error);
    line->invocation.program = program;
    line->invocation.operands = line->parsed.operands;
    line->invocation.options = line->parsed.options;
    line->invocation.only = *line->choice ? FAMILIES[*line->choice - 1] : NULL;
    return ok;
}
