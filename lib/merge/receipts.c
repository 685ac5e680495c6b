#include "merge/receipts.h"

#include "base/table.h"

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

static bool holds(const struct receipts *receipts, uint64_t receipt) {
    for (size_t i = 0; i < receipts->count; i++)
        if (load_le64(&receipts->little_endian[i]) == receipt)
            return true;
    return false;
}

uint64_t receipt_for(const struct input_list *list) {
    uint64_t receipt = 0;
    VEC_FOR (input, &list->inputs)
        receipt = hash_word(receipt, hash_bytes(input->path, strlen(input->path)));
    return receipt;
}

bool receipts_hold(const char *target, uint64_t receipt) {
    struct receipts receipts = load(target);
    return holds(&receipts, receipt);
}

void receipts_pass_on(const struct output *output, uint64_t receipt) {
    struct receipts receipts = load(output->target);
    uint64_t *all = receipts.little_endian;
    if (receipt && !holds(&receipts, receipt)) {
        if (receipts.count == MAX_RECEIPTS)
            memmove(all, all + 1, --receipts.count * sizeof *all);
        store_le64((char *)&all[receipts.count++], receipt);
    }
    if (receipts.count)
        fsetxattr(output->fd, ATTRIBUTE, all, receipts.count * sizeof *all, 0);
}
