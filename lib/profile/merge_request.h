// What a merge asks of whichever family its inputs are of.
#pragma once

#include "profile/name_filter.h"
#include "profile/remapping.h"

// Both binary encodings mean the same to a family that has only one.
enum encoding { ENCODING_EXTBINARY, ENCODING_BINARY, ENCODING_TEXT };

enum { OLDEST_LLVM = 9, DEFAULT_LLVM = 22 };

// All zeros is the default.
struct merge_request {
    enum encoding encoding;
    unsigned llvm; // write what this release writes; 0: go by the inputs
    struct name_patterns patterns;
    const struct remapping *remapping; // may be NULL
    bool takes_all_as_it_is;           // nothing is sampled, cut or refused as a mixture
};

// Fails for what a merge would refuse only once it has read its inputs.
bool merge_request_check(const struct merge_request *request, struct error *error);
