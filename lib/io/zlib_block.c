#include "io/zlib_block.h"

#include <libdeflate.h>
#include <zlib.h>

// libdeflate inflates a whole block many times faster than zlib.
enum inflate_result zlib_inflate(struct str packed, char *plain, size_t plain_size) {
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        return INFLATE_NO_MEMORY;
    enum libdeflate_result result =
        libdeflate_zlib_decompress(decompressor, packed.data, packed.size, plain, plain_size, NULL);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS ? INFLATE_OK : INFLATE_DAMAGED;
}

void zlib_deflate(struct str plain, int level, struct buffer *packed) {
    uLongf size = compressBound(plain.size);
    char *room = buffer_room(packed, size);
    if (room &&
        compress2((Bytef *)room, &size, (const Bytef *)plain.data, plain.size, level) == Z_OK)
        packed->size += size;
    else
        packed->failed = true;
}
