// Stands in for binary_elf.c in a build without elfutils.
#include "object/object.h"

bool binary_load(struct binary *binary, const char *path, enum correlation correlation,
                 struct error *error) {
    (void)binary;
    (void)correlation;
    return fail(error, ERROR_UNSUPPORTED,
                "%s: " UNABLE_TO_CORRELATE "this profmerge was built without libelf and libdw",
                path);
}
