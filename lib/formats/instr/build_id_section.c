#include "formats/instr/build_id_section.h"

#include "base/cursor.h"
#include "formats/instr/error_texts.h"

bool build_ids_read(struct str section, bool swap, uint64_t offset, struct buffer *list,
                    struct error *error) {
    struct cursor cursor = {section.data, section.size, .swap = swap};
    while (cursor_left(&cursor)) {
        uint64_t place = offset + cursor.pos, size = cursor_u64(&cursor);
        if (cursor.failed)
            return fail_at_offset(error, place,
                                  MALFORMED "not enough data to read binary id length");
        if (!size)
            return fail_at_offset(error, place, MALFORMED "binary id length is 0");
        const char *id = cursor_take(&cursor, size, 1);
        if (!id)
            return fail_at_offset(error, place, MALFORMED "not enough data to read binary id data");
        build_ids_put(list, (struct str){id, (size_t)size});
        // LLVM 13 does not pad its last id.
        cursor_take(&cursor, MIN(-size % 8, cursor_left(&cursor)), 1);
    }
    return !list->failed || fail_memory(error);
}
