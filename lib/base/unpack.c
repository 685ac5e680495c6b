#include "base/unpack.h"

#include "base/format.h"
#include "base/zlib_block.h"

#include <libdeflate.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define MAX_UNPACKED ((uint64_t)MAX_UNPACKED_GIB << 30)

// More memory than this is spent only on something that starts like a profile.
enum { TRUSTED_SIZE = 64 << 20, SMALLEST_GUESS = 64 << 10, SAMPLE_SIZE = 64 };

static bool is_gzip(struct str start) {
    return str_starts_with(start, STR("\x1f\x8b\x08"));
}

bool is_packed(struct str start) {
    uint32_t magic = start.size >= UNPACK_MAGIC_SIZE ? load_le32(start.data) : 0;
    return is_gzip(start) || magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

static bool check_growth(struct str start, uint64_t size, struct error *error) {
    if (size > MAX_UNPACKED)
        return fail(error, ERROR_UNSUPPORTED,
                    "it unpacks to more than the limit of %d GiB: unpack it first",
                    MAX_UNPACKED_GIB);
    return size <= TRUSTED_SIZE || format_detect(start) != FORMAT_UNKNOWN ||
           fail(error, ERROR_DAMAGED, "what it unpacks to is not a profile (at offset 0)");
}

// libdeflate is several times faster than zlib, but cannot stop after the first bytes.
static bool check_gzip_growth(struct str packed, uint64_t size, struct error *error) {
    if (size <= TRUSTED_SIZE)
        return true;
    char start[SAMPLE_SIZE] = {0};
    z_stream stream = {.next_in = (Bytef *)packed.data,
                       .avail_in = (uInt)MIN(packed.size, INT32_MAX),
                       .next_out = (Bytef *)start,
                       .avail_out = sizeof start};
    int status = inflateInit2(&stream, MAX_WBITS + 16);
    if (status == Z_OK)
        status = inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    return status == Z_MEM_ERROR ? fail_memory(error)
                                 : check_growth((struct str){start, stream.total_out}, size, error);
}

static bool unpack_gzip(struct unpacker *unpacker, struct str packed, struct error *error) {
    struct buffer *plain = &unpacker->plain;
    if (!unpacker->gzip && !(unpacker->gzip = libdeflate_alloc_decompressor()))
        return fail_memory(error);
    // The file ends with the size of its last stream, modulo 2^32, unless it was cut short.
    uint64_t room = packed.size > 4 ? load_le32(packed.data + packed.size - 4) : 0;
    room = zlib_size_is_possible(packed.size, room) ? MIN(room, 64 * (uint64_t)packed.size) : 0;
    room = MAX(room, SMALLEST_GUESS);
    for (struct str rest = packed; rest.size;) {
        if (!check_gzip_growth(packed, plain->size + room, error))
            return false;
        char *to = buffer_room(plain, room);
        if (!to)
            return fail_memory(error);
        size_t used, made, available = plain->capacity - plain->size;
        enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            unpacker->gzip, rest.data, rest.size, to, available, &used, &made);
        if (result == LIBDEFLATE_INSUFFICIENT_SPACE &&
            zlib_size_is_possible(rest.size, available)) {
            room = MAX(MIN(2 * (uint64_t)available, MAX_UNPACKED - plain->size),
                       (uint64_t)available + 1);
            continue;
        }
        if (result != LIBDEFLATE_SUCCESS)
            return fail(error, ERROR_DAMAGED,
                        "the gzip stream is damaged or cut short (at offset %zu)",
                        packed.size - rest.size);
        plain->size += made;
        rest = str_skip(rest, used);
        room = 1;
    }
    return true;
}

static bool unpack_zstd(struct unpacker *unpacker, struct str packed, struct error *error) {
    struct buffer *plain = &unpacker->plain;
    if (!unpacker->zstd && !(unpacker->zstd = ZSTD_createDCtx()))
        return fail_memory(error);
    ZSTD_DCtx_reset(unpacker->zstd, ZSTD_reset_session_only);
    // Files made with --long need a larger window than the default allows.
    ZSTD_DCtx_setParameter(unpacker->zstd, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    // With room for all of a frame, zstd decodes it in place.
    uint64_t stated = ZSTD_getFrameContentSize(packed.data, packed.size);
    if (stated >= ZSTD_CONTENTSIZE_ERROR)
        stated = 0;
    if (!check_growth(STR(""), stated, error))
        return false;
    uint64_t room = MAX(MIN(stated, TRUSTED_SIZE), SMALLEST_GUESS);
    ZSTD_inBuffer in = {packed.data, packed.size, 0};
    for (;; room = SMALLEST_GUESS) {
        if (!check_growth(buffer_str(plain), plain->size + 1, error))
            return false;
        if (!buffer_room(plain, room))
            return fail_memory(error);
        size_t next_check = (plain->size / TRUSTED_SIZE + 1) * TRUSTED_SIZE;
        ZSTD_outBuffer out = {plain->data, MIN(plain->capacity, next_check), plain->size};
        size_t left = ZSTD_decompressStream(unpacker->zstd, &out, &in);
        plain->size = out.pos;
        if (ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation)
            return fail_memory(error);
        if (ZSTD_isError(left) || (left && in.pos == in.size && out.pos < out.size))
            return fail(error, ERROR_DAMAGED, "the zstd stream is damaged: %s (at offset %zu)",
                        ZSTD_isError(left) ? ZSTD_getErrorName(left) : "it is cut short", in.pos);
        if (!left && in.pos == in.size)
            return true;
    }
}

bool unpack(struct unpacker *unpacker, struct str packed, struct error *error) {
    buffer_clear(&unpacker->plain);
    return (is_gzip(packed) ? unpack_gzip : unpack_zstd)(unpacker, packed, error);
}

void unpacker_free(struct unpacker *unpacker) {
    buffer_free(&unpacker->plain);
    libdeflate_free_decompressor(unpacker->gzip);
    ZSTD_freeDCtx(unpacker->zstd);
    *unpacker = (struct unpacker){0};
}
