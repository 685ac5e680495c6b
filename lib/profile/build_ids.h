// The build ids of the binaries that a profile came from. In files and in memory alike, a list is
// a run of: u64 length, the bytes, zeros up to a multiple of 8. In memory it is little-endian.
#pragma once

#include "base/buffer.h"

static inline void build_ids_put(struct buffer *list, struct str id) {
    buffer_put_le64(list, id.size);
    buffer_put(list, id);
    buffer_put_repeated(list, 0, -id.size % 8);
}

// Takes the first id off a list in memory; false at its end.
static inline bool build_ids_next(struct str *list, struct str *id) {
    if (!list->size)
        return false;
    *id = (struct str){list->data + 8, (size_t)load_le64(list->data)};
    *list = str_skip(*list, 8 + (size_t)round_up_8(id->size));
    return true;
}
