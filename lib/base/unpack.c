#include "base/unpack.h"

#include "base/format.h"
#include "base/zlib_block.h"

#include <libdeflate.h>
#include <zstd.h>
#include <zstd_errors.h>

#define MAX_UNPACKED ((uint64_t)MAX_UNPACKED_GIB << 30)

enum {
    TRUSTED_SIZE = 64 << 20, // more is spent only on something that starts like a profile
    SMALLEST_GUESS = 64 << 10,
    GUESSED_RATIO = 32,
    SAMPLE_SIZE = 64,
};

enum attempt { UNPACKED, NEEDS_ROOM, BROKEN };

// Each method decodes all streams in one go: that is the fastest way, and needs no window, which a
// zstd header could ask 2 GiB for. It sets the size of `plain` on success, and the error if BROKEN.
typedef enum attempt decoder(struct unpacker *unpacker, struct str packed, size_t room,
                             struct error *error);

static bool is_gzip(struct str start) {
    return str_starts_with(start, STR("\x1f\x8b\x08"));
}

bool is_packed(struct str start) {
    uint32_t magic = start.size >= UNPACK_MAGIC_SIZE ? load_le32(start.data) : 0;
    return is_gzip(start) || magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

static enum attempt decode_gzip(struct unpacker *unpacker, struct str packed, size_t room,
                                struct error *error) {
    size_t size = 0;
    for (size_t at = 0, used, made; at < packed.size; at += used, size += made) {
        enum libdeflate_result result =
            libdeflate_gzip_decompress_ex(unpacker->gzip, packed.data + at, packed.size - at,
                                          unpacker->plain.data + size, room - size, &used, &made);
        if (result == LIBDEFLATE_SUCCESS)
            continue;
        error_set_damage(error, "offset", at, "the gzip stream is damaged or cut short");
        return result == LIBDEFLATE_INSUFFICIENT_SPACE ? NEEDS_ROOM : BROKEN;
    }
    unpacker->plain.size = size;
    return UNPACKED;
}

static enum attempt decode_zstd(struct unpacker *unpacker, struct str packed, size_t room,
                                struct error *error) {
    size_t size =
        ZSTD_decompressDCtx(unpacker->zstd, unpacker->plain.data, room, packed.data, packed.size);
    if (ZSTD_getErrorCode(size) == ZSTD_error_frameParameter_windowTooLarge) {
        error_set(error, ERROR_UNSUPPORTED,
                  "its zstd window is too large for this host: unpack it first (at offset 0)");
        return BROKEN;
    }
    if (ZSTD_isError(size)) {
        error_set_damage(error, "offset", 0, "the zstd stream is damaged or cut short: %s",
                         ZSTD_getErrorName(size));
        return ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall ? NEEDS_ROOM : BROKEN;
    }
    unpacker->plain.size = size;
    return UNPACKED;
}

static bool refuse_size(struct error *error) {
    return fail(error, ERROR_UNSUPPORTED,
                "it unpacks to more than the limit of %d GiB: unpack it first", MAX_UNPACKED_GIB);
}

// `stated` is the size that the file claims, or 0; `ratio` is the most that its method can achieve.
static bool decode_growing(struct unpacker *unpacker, decoder *decode, struct str packed,
                           uint64_t stated, uint64_t ratio, struct error *error) {
    uint64_t possible = saturating_multiply(packed.size, ratio);
    stated = stated <= possible ? stated : 0;
    if (stated > MAX_UNPACKED)
        return refuse_size(error);
    uint64_t limit = TRUSTED_SIZE,
             room = stated ? stated : saturating_multiply(packed.size, GUESSED_RATIO);
    for (room = MAX(room, SMALLEST_GUESS);; room = MAX(2 * room, stated)) {
        room = MIN(room, limit);
        char *start = buffer_room(&unpacker->plain, room);
        if (!start)
            return fail_memory(error);
        memset(start, 0, SAMPLE_SIZE);
        enum attempt result = decode(unpacker, packed, (size_t)room, error);
        if (result != NEEDS_ROOM || room > possible)
            return result == UNPACKED;
        if (room < limit)
            continue;
        if (limit == MAX_UNPACKED)
            return refuse_size(error);
        // Both libraries fill their room from the front until it runs out.
        if (format_detect((struct str){start, SAMPLE_SIZE}) == FORMAT_UNKNOWN)
            return fail_at_offset(error, 0, "what it unpacks to is not a profile");
        limit = MAX_UNPACKED;
    }
}

bool unpack(struct unpacker *unpacker, struct str packed, struct error *error) {
    buffer_clear(&unpacker->plain);
    if (is_gzip(packed)) {
        if (!unpacker->gzip && !(unpacker->gzip = libdeflate_alloc_decompressor()))
            return fail_memory(error);
        // The file ends with the size of its last stream, modulo 2^32, unless it was cut short.
        uint64_t stated = packed.size > 4 ? load_le32(packed.data + packed.size - 4) : 0;
        return decode_growing(unpacker, decode_gzip, packed, stated, DEFLATE_LARGEST_RATIO, error);
    }
    if (!unpacker->zstd && !(unpacker->zstd = ZSTD_createDCtx()))
        return fail_memory(error);
    // The values that stand for no size are impossibly large. A block of 4 bytes can give 128 KiB.
    return decode_growing(unpacker, decode_zstd, packed,
                          ZSTD_getFrameContentSize(packed.data, packed.size),
                          ZSTD_BLOCKSIZE_MAX / 4, error);
}

void unpacker_free(struct unpacker *unpacker) {
    buffer_free(&unpacker->plain);
    libdeflate_free_decompressor(unpacker->gzip);
    ZSTD_freeDCtx(unpacker->zstd);
    *unpacker = (struct unpacker){0};
}
