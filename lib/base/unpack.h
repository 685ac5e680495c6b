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
// Leaves the result in `plain`. Streams that follow one another are joined.
bool unpack(struct unpacker *unpacker, struct str packed, struct error *error);
void unpacker_free(struct unpacker *unpacker);
