// Stands in for elf.c in a build without elfutils.
#include "object/elf.h"

bool object_read_elf(struct object_file *object, int fd, enum correlation correlation,
                     struct error *error) {
    (void)object;
    (void)fd;
    (void)correlation;
    return fail(error, ERROR_UNSUPPORTED,
                UNABLE_TO_CORRELATE "this profmerge was built without libelf and libdw");
}
