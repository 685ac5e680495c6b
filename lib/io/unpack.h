// Inputs that were compressed with gzip or zstd, which are unpacked whole into memory.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { UNPACK_MAGIC_SIZE = 4, MAX_UNPACKED_GIB = 16 };

// All zeros to start with. It serves one input after another.
struct unpacker {
    struct buffer plain;
    struct libdeflate_decompressor *gzip;
    struct ZSTD_DCtx_s *zstd;
};

bool is_packed(struct str start);

// These leave their result in `plain`. Streams that follow one another are joined, and zeros after
// the last, as tapes and block devices add them, are passed over.
bool unpack(struct unpacker *unpacker, struct str packed, struct error *error);
// Gives up, with `is_done` false, where that would take much new memory.
bool unpack_if_small(struct unpacker *unpacker, struct str packed, bool *is_done,
                     struct error *error);
// Gives the first few KiB from the start of a file, or less if it is damaged. False if there is no
// memory.
bool unpack_start(struct unpacker *unpacker, struct str packed_start);
void unpacker_free(struct unpacker *unpacker);
