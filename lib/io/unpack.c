#include "io/unpack.h"

#include "io/zlib_block.h"

#include <libdeflate.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define MAX_UNPACKED ((uint64_t)MAX_UNPACKED_GIB << 30)

enum {
    SMALL_SIZE = 1 << 20,
    TRUSTED_SIZE = 64 << 20, // a file that was cut short may claim any size
    SMALLEST_GUESS = 64 << 10,
    GUESSED_RATIO = 32,
    START_SIZE = 8 << 10,
};

enum attempt { UNPACKED, NEEDS_ROOM, BROKEN };

// Appends the stream at `*at` to `plain`, within `room`, and moves past it. One call for a whole
// stream is the fastest way, and needs no window, which a zstd header could ask 2 GiB for. It sets
// the error unless it succeeds.
typedef enum attempt decoder(struct unpacker *unpacker, struct str packed, size_t *at, size_t room,
                             struct error *error);

static bool is_gzip(struct str start) {
    return str_starts_with(start, STR("\x1f\x8b\x08"));
}

bool is_packed(struct str start) {
    uint32_t magic = start.size >= UNPACK_MAGIC_SIZE ? load_le32(start.data) : 0;
    return is_gzip(start) || magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

static enum attempt decode_gzip(struct unpacker *unpacker, struct str packed, size_t *at,
                                size_t room, struct error *error) {
    struct buffer *plain = &unpacker->plain;
    size_t used, made;
    enum libdeflate_result result =
        libdeflate_gzip_decompress_ex(unpacker->gzip, packed.data + *at, packed.size - *at,
                                      plain->data + plain->size, room - plain->size, &used, &made);
    if (result != LIBDEFLATE_SUCCESS) {
        error_set_damage(error, "offset", *at, "the gzip stream is damaged or cut short");
        return result == LIBDEFLATE_INSUFFICIENT_SPACE ? NEEDS_ROOM : BROKEN;
    }
    *at += used;
    plain->size += made;
    return UNPACKED;
}

static enum attempt decode_zstd(struct unpacker *unpacker, struct str packed, size_t *at,
                                size_t room, struct error *error) {
    struct buffer *plain = &unpacker->plain;
    size_t used = ZSTD_findFrameCompressedSize(packed.data + *at, packed.size - *at);
    size_t made = ZSTD_isError(used)
                      ? used
                      : ZSTD_decompressDCtx(unpacker->zstd, plain->data + plain->size,
                                            room - plain->size, packed.data + *at, used);
    if (ZSTD_getErrorCode(made) == ZSTD_error_frameParameter_windowTooLarge) {
        error_set(error, ERROR_UNSUPPORTED,
                  "its zstd window is too large for this host: unpack it first (at offset %zu)",
                  *at);
        return BROKEN;
    }
    if (ZSTD_isError(made)) {
        error_set_damage(error, "offset", *at, "the zstd stream is damaged or cut short: %s",
                         ZSTD_getErrorName(made));
        return ZSTD_getErrorCode(made) == ZSTD_error_dstSize_tooSmall ? NEEDS_ROOM : BROKEN;
    }
    *at += used;
    plain->size += made;
    return UNPACKED;
}

static enum attempt decode_all(struct unpacker *unpacker, struct str packed, size_t room,
                               struct error *error) {
    decoder *decode = is_gzip(packed) ? decode_gzip : decode_zstd;
    for (size_t at = 0; !str_is_zeros(str_skip(packed, at));) {
        struct str rest = str_skip(packed, at);
        bool is_cut_magic = rest.size < UNPACK_MAGIC_SIZE && str_starts_with(packed, rest);
        if (!is_packed(rest) && !is_cut_magic) {
            error_set_damage(error, "offset", at,
                             "a whole %s stream is followed by %zu bytes that are no stream",
                             is_gzip(packed) ? "gzip" : "zstd", rest.size);
            return BROKEN;
        }
        enum attempt result = decode(unpacker, packed, &at, room, error);
        if (result != UNPACKED)
            return result;
    }
    return UNPACKED;
}

static enum attempt lack_memory(struct error *error) {
    (void)fail_memory(error);
    return BROKEN;
}

// Gives NEEDS_ROOM if `limit` is not enough.
static enum attempt unpack_within(struct unpacker *unpacker, struct str packed, uint64_t limit,
                                  struct error *error) {
    uint64_t stated, possible;
    if (is_gzip(packed)) {
        if (!unpacker->gzip && !(unpacker->gzip = libdeflate_alloc_decompressor()))
            return lack_memory(error);
        // The file ends with the size of its last stream, modulo 2^32, unless it was cut short.
        stated = packed.size > 4 ? load_le32(packed.data + packed.size - 4) : 0;
        possible = saturating_multiply(packed.size, DEFLATE_LARGEST_RATIO);
    } else {
        if (!unpacker->zstd && !(unpacker->zstd = ZSTD_createDCtx()))
            return lack_memory(error);
        // The values that stand for no size are impossibly large. A block of 4 bytes can give 128
        // KiB.
        stated = ZSTD_getFrameContentSize(packed.data, packed.size);
        possible = saturating_multiply(packed.size, ZSTD_BLOCKSIZE_MAX / 4);
    }
    stated = stated <= possible ? stated : 0;
    if (stated > limit)
        return NEEDS_ROOM;
    uint64_t room = stated ? stated : saturating_multiply(packed.size, GUESSED_RATIO);
    for (room = MIN(MAX(room, SMALLEST_GUESS), TRUSTED_SIZE);; room = MAX(2 * room, stated)) {
        room = MIN(room, limit);
        buffer_clear(&unpacker->plain);
        if (!buffer_room(&unpacker->plain, room))
            return lack_memory(error);
        enum attempt result = decode_all(unpacker, packed, (size_t)room, error);
        if (result == NEEDS_ROOM && room > possible)
            return BROKEN;
        if (result != NEEDS_ROOM || room == limit)
            return result;
    }
}

bool unpack(struct unpacker *unpacker, struct str packed, struct error *error) {
    enum attempt result = unpack_within(unpacker, packed, MAX_UNPACKED, error);
    return result == NEEDS_ROOM
               ? fail(error, ERROR_UNSUPPORTED,
                      "it unpacks to more than the limit of %d GiB: unpack it first",
                      MAX_UNPACKED_GIB)
               : result == UNPACKED;
}

bool unpack_if_small(struct unpacker *unpacker, struct str packed, bool *is_done,
                     struct error *error) {
    enum attempt result =
        unpack_within(unpacker, packed, MAX(unpacker->plain.capacity, SMALL_SIZE), error);
    *is_done = result == UNPACKED;
    return result != BROKEN;
}

// libdeflate cannot stop early, and zlib can.
static bool start_gzip(struct str packed, struct buffer *plain) {
    enum { WITH_GZIP_HEADER = 16 };
    z_stream stream = {.next_in = (Bytef *)packed.data,
                       .avail_in = (uInt)MIN(packed.size, INT32_MAX),
                       .next_out = (Bytef *)plain->data,
                       .avail_out = START_SIZE};
    int status = inflateInit2(&stream, MAX_WBITS + WITH_GZIP_HEADER);
    while (status == Z_OK && (status = inflate(&stream, Z_NO_FLUSH)) == Z_STREAM_END)
        status = inflateReset(&stream);
    inflateEnd(&stream);
    plain->size = START_SIZE - stream.avail_out;
    return status != Z_MEM_ERROR;
}

// With a context of its own, so that its window does not stay. Without room for that window,
// which is hardly touched, the start is just not known.
static bool start_zstd(struct str packed, struct buffer *plain) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        return false;
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    ZSTD_inBuffer in = {packed.data, packed.size, 0};
    ZSTD_outBuffer out = {plain->data, START_SIZE, 0};
    while (!ZSTD_isError(ZSTD_decompressStream(context, &out, &in)) && in.pos < in.size &&
           out.pos < out.size)
        continue;
    ZSTD_freeDCtx(context);
    plain->size = out.pos;
    return true;
}

bool unpack_start(struct unpacker *unpacker, struct str packed_start) {
    buffer_clear(&unpacker->plain);
    return buffer_room(&unpacker->plain, START_SIZE) &&
           (is_gzip(packed_start) ? start_gzip : start_zstd)(packed_start, &unpacker->plain);
}

void unpacker_free(struct unpacker *unpacker) {
    buffer_free(&unpacker->plain);
    libdeflate_free_decompressor(unpacker->gzip);
    ZSTD_freeDCtx(unpacker->zstd);
    *unpacker = (struct unpacker){0};
}
