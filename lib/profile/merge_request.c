#include "profile/merge_request.h"

bool merge_request_check(const struct merge_request *request, struct error *error) {
    struct name_filter filter;
    if (!name_filter_init(&filter, &request->patterns, error))
        return false;
    name_filter_deinit(&filter);
    return true;
}
