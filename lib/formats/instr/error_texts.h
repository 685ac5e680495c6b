// How errors about damaged instrumentation profiles open: with the words that llvm-profdata uses,
// since scripts look for them.
#pragma once

#define MALFORMED "malformed instrumentation profile data: "
#define BAD_HEADER "invalid instrumentation profile data (file header is corrupt): "
#define TRUNCATED "truncated profile data: "
#define BAD_MAGIC "invalid instrumentation profile data (bad magic)"
#define NO_SPACE_FOR_HEADER "not enough space for another header"
#define UNRECOGNIZED "unrecognized instrumentation profile encoding format"
#define FORMAT_UNSUPPORTED "%s profiles are not supported"
#define EMPTY_FILE "empty raw profile file"
#define RAW_VERSION_MISMATCH "raw profile version mismatch"
#define WILD_COUNTER "excessively large counter value suggests corrupted profile data: "
#define GPU_UNIFORMITY "it holds GPU uniformity data, which is not supported"
#define TRAILING_BYTES "a whole profile is followed by %" PRIu64 " bytes that are no profile"
