// A command line, once it is parsed.
#pragma once

#include "formats/families.h"
#include "options/parser.h"

struct invocation {
    const char *program; // the name that it was started under
    word_vec operands;
    given_vec options;
    const struct family *only;           // the one that the inputs must be of, or NULL
    void *family_settings[FAMILY_COUNT]; // what each family's own options say
};
