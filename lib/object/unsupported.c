// Stands in for binary_elf.c in a build without elfutils.
#include "object/object.h"

bool object_load(struct object_file *object, const char *path, enum correlation correlation,
                 struct error *error) {
    (void)object;
    (void)correlation;
    return fail(error, ERROR_UNSUPPORTED,
                "%s: " UNABLE_TO_CORRELATE "this profmerge was built without libelf and libdw",
                path);
}
