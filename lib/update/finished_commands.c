#include "update/finished_commands.h"

#include "base/table.h"
#include "os/os.h"

#define ATTRIBUTE "profmerge.receipts"

// ext4 has one block for all of a file's attributes.
enum { MAX_COMMANDS = 256 };

struct finished_commands {
    uint64_t little_endian[MAX_COMMANDS]; // the oldest first
    size_t count;
};

static struct finished_commands load(const char *target) {
    struct finished_commands commands;
    ptrdiff_t size =
        os_get_attribute(target, ATTRIBUTE, commands.little_endian, sizeof commands.little_endian);
    commands.count = size > 0 ? (size_t)size / sizeof *commands.little_endian : 0;
    return commands;
}

// Says whether it was there.
static bool take_out(struct finished_commands *commands, uint64_t command) {
    size_t count = commands->count;
    commands->count = 0;
    for (size_t i = 0; i < count; i++)
        if (load_le64(&commands->little_endian[i]) != command)
            commands->little_endian[commands->count++] = commands->little_endian[i];
    return commands->count < count;
}

struct command_id command_id_of(const struct input_list *list) {
    uint64_t paths = 0, directories = 0;
    bool names_files = false;
    for (size_t i = 0; i < list->inputs.count; i++) {
        const char *path = list->inputs.items[i].path;
        struct os_file_info info;
        paths = hash_word(paths, hash_bytes(path, strlen(path)));
        if (os_path_info(path, &info) && info.kind == OS_DIRECTORY)
            directories = hash_word(directories, i + 1);
        else
            names_files = true;
    }
    return (struct command_id){names_files ? paths ^ directories : 0, paths};
}

bool finished_commands_include(const char *target, struct command_id command) {
    struct finished_commands commands = load(target);
    return take_out(&commands, command.of_command) || take_out(&commands, command.of_paths);
}

void finished_commands_pass_on(const struct output *output, struct command_id command) {
    struct finished_commands commands = load(output->target);
    uint64_t *all = commands.little_endian;
    take_out(&commands, command.of_paths);
    take_out(&commands, command.of_command);
    if (command.of_command) {
        if (commands.count == MAX_COMMANDS)
            memmove(all, all + 1, --commands.count * sizeof *all);
        store_le64((char *)&all[commands.count++], command.of_command);
    }
    if (commands.count)
        os_set_attribute(output->fd, ATTRIBUTE, all, commands.count * sizeof *all);
}
