// The indexed format: what compilers and llvm-cov read. Little-endian; offsets count from the start
// of the file, and fields within the payload are unaligned.
//
//     header      u64 each: magic, version and flags, 0, hash type (0), offset of the bucket table;
//                 then the offsets of MemProf data (v8), binary ids (v9), traces (v10) and vtable
//                 names (v12)
//     summary     (v4) u64 fields, u64 cutoffs, the fields, three u64 a cutoff; and a second one in
//                 a context-sensitive profile
//     payload     for each bucket in use: u16 items; for each: u64 name hash, u64 name size,
//                 u64 data size, the name, its records. Then zeros up to a multiple of 8
//     record      u64 hash; u64 number of counters (v2), the counters; u64 bitmap size (v11) and a
//                 u64 for each byte (v14: packed and padded to 8, then GPU uniformity bytes in the
//                 same form); value blob (v3)
//     buckets     u64 buckets, u64 names, the offset of each bucket or 0
//     binary ids  u64 size, the ids
//     vtables     u64 size, one name block, zeros up to a multiple of 8
//     traces      u64 traces, u64 traces seen; for each: u64 weight, u64 length, the name hashes
#pragma once

#include "base/bytes.h"

// The version in which each part first appears.
enum {
    INDEXED_COUNTER_COUNT = 2,
    INDEXED_VALUES = 3,
    INDEXED_SUMMARY = 4,
    INDEXED_MEMPROF = 8,
    INDEXED_BINARY_IDS = 9,
    INDEXED_TRACES = 10,
    INDEXED_BITMAPS = 11,
    INDEXED_VTABLES = 12,
    INDEXED_SHORT_DIGESTS = 13, // tells Clang that front-end digests have their top 4 bits clear
    INDEXED_PACKED_BITMAPS = 14,
    INDEXED_NEWEST = 14,
};

enum indexed_word {
    WORD_MAGIC,
    WORD_VERSION,
    WORD_UNUSED,
    WORD_HASH_TYPE,
    WORD_BUCKETS,
    WORD_MEMPROF,
    WORD_BINARY_IDS,
    WORD_TRACES,
    WORD_VTABLES,
    INDEXED_MAX_WORDS,
};

enum {
    INDEXED_ITEM_HEADER_SIZE = 24,
    INDEXED_RECORD_HEADER_SIZE = 16,
    INDEXED_CHAIN_HEADER_SIZE = 2
};

static inline unsigned indexed_header_words(uint32_t version) {
    return version >= INDEXED_VTABLES      ? WORD_VTABLES + 1
           : version >= INDEXED_TRACES     ? WORD_TRACES + 1
           : version >= INDEXED_BINARY_IDS ? WORD_BINARY_IDS + 1
           : version >= INDEXED_MEMPROF    ? WORD_MEMPROF + 1
                                           : WORD_BUCKETS + 1;
}

// From version 2 on, and without the value blob.
static inline uint64_t indexed_record_size(uint32_t version, uint64_t counters,
                                           uint64_t bitmap_size) {
    uint64_t size = INDEXED_RECORD_HEADER_SIZE + 8 * counters;
    if (version >= INDEXED_PACKED_BITMAPS)
        return size + 16 + round_up_8(bitmap_size);
    return version >= INDEXED_BITMAPS ? size + 8 + 8 * bitmap_size : size;
}
