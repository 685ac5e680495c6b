#include "profmerge.h"

const char *profmerge_version(void) {
    return PROFMERGE_RELEASE;
}
