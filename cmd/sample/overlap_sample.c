#include "overlap.h"

const struct option SAMPLE_OVERLAP_OPTIONS[] = {{0}};

bool overlap_sample(struct comparison *comparison, struct error *error) {
    (void)comparison;
    return fail(error, ERROR_UNSUPPORTED, "sample profiles are not supported");
}
