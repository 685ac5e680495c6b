// Whole zlib streams of known size, as profiles hold them.
#pragma once

#include "base/buffer.h"

enum { DEFLATE_LARGEST_RATIO = 1032 };

// A larger claim is damage, and need not be allocated.
static inline bool zlib_size_is_possible(uint64_t packed_size, uint64_t plain_size) {
    return plain_size / DEFLATE_LARGEST_RATIO <= packed_size;
}

enum inflate_result { INFLATE_OK, INFLATE_DAMAGED, INFLATE_NO_MEMORY };

// Succeeds only if the stream gives exactly `plain_size` bytes.
enum inflate_result zlib_inflate(struct str packed, char *plain, size_t plain_size);
// Appends the stream that zlib makes at `level`, which is what LLVM writes.
void zlib_deflate(struct str plain, int level, struct buffer *packed);
