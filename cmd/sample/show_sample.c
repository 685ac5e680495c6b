#include "show.h"

const struct option SAMPLE_SHOW_OPTIONS[] = {{0}};

bool show_sample(const struct showing *showing, struct error *error) {
    (void)showing;
    return fail(error, ERROR_UNSUPPORTED, "sample profiles are not supported");
}
