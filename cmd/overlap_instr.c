#include "overlap.h"

bool overlap_instr(struct comparison *comparison, struct error *error) {
    (void)comparison;
    return fail(error, ERROR_UNSUPPORTED, "overlap is not supported");
}
