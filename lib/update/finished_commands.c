#include "update/finished_commands.h"

#include "base/table.h"

#include <sys/stat.h>
#include <sys/xattr.h>

#define ATTRIBUTE "user.profmerge.receipts"

// ext4 has one block for all of a file's attributes.
enum { MAX_RECEIPTS = 256 };

struct receipts {
    uint64_t little_endian[MAX_RECEIPTS]; // the oldest first
    size_t count;
};

static struct receipts load(const char *target) {
    struct receipts receipts;
    ssize_t size =
        getxattr(target, ATTRIBUTE, receipts.little_endian, sizeof receipts.little_endian);
    receipts.count = size > 0 ? (size_t)size / sizeof *receipts.little_endian : 0;
    return receipts;
}

// Says whether it was there.
static bool take_out(struct receipts *receipts, uint64_t receipt) {
    size_t count = receipts->count;
    receipts->count = 0;
    for (size_t i = 0; i < count; i++)
        if (load_le64(&receipts->little_endian[i]) != receipt)
            receipts->little_endian[receipts->count++] = receipts->little_endian[i];
    return receipts->count < count;
}

struct receipt receipt_for(const struct input_list *list) {
    uint64_t paths = 0, directories = 0;
    bool names_files = false;
    for (size_t i = 0; i < list->inputs.count; i++) {
        const char *path = list->inputs.items[i].path;
        struct stat status;
        paths = hash_word(paths, hash_bytes(path, strlen(path)));
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
            directories = hash_word(directories, i + 1);
        else
            names_files = true;
    }
    return (struct receipt){names_files ? paths ^ directories : 0, paths};
}

bool receipts_hold(const char *target, struct receipt receipt) {
    struct receipts receipts = load(target);
    return take_out(&receipts, receipt.of_command) || take_out(&receipts, receipt.of_paths);
}

void receipts_pass_on(const struct output *output, struct receipt receipt) {
    struct receipts receipts = load(output->target);
    uint64_t *all = receipts.little_endian;
    take_out(&receipts, receipt.of_paths);
    take_out(&receipts, receipt.of_command);
    if (receipt.of_command) {
        if (receipts.count == MAX_RECEIPTS)
            memmove(all, all + 1, --receipts.count * sizeof *all);
        store_le64((char *)&all[receipts.count++], receipt.of_command);
    }
    if (receipts.count)
        fsetxattr(output->fd, ATTRIBUTE, all, receipts.count * sizeof *all, 0);
}
