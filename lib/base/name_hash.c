// One MD5 digest is a chain of dependent steps, so a library cannot speed it up. Sixteen names can
// take those steps together, one in each lane of a vector. The steps are those of RFC 1321.
#include "base/name_hash.h"

#include "base/simd.h"

#include <md5.h>

enum { LANES = 16, BLOCK = 64, LENGTH_SIZE = 8, WORDS = BLOCK / 4 };

typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));

uint64_t name_hash(struct str name) {
    MD5_CTX context;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&context);
    MD5Update(&context, (const uint8_t *)name.data, name.size);
    MD5Final(digest, &context);
    return load_le64(digest);
}

static const uint32_t INITIAL[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
// floor(2^32 * |sin(i + 1)|)
static const uint32_t SINES[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
static const uint8_t ROTATIONS[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

// Turns one block per vector into one message word per vector. Interleaving the two halves of a
// 16 by 16 matrix four times transposes it.
SIMD_BODY void transpose(lanes rows[WORDS]) {
#pragma GCC unroll 4
    for (int pass = 0; pass < 4; pass++) {
        lanes mixed[WORDS];
#pragma GCC unroll 8
        for (size_t i = 0; i < WORDS / 2; i++) {
            lanes top = rows[i], bottom = rows[i + WORDS / 2];
            mixed[2 * i] = __builtin_shufflevector(top, bottom, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20,
                                                   5, 21, 6, 22, 7, 23);
            mixed[2 * i + 1] = __builtin_shufflevector(top, bottom, 8, 24, 9, 25, 10, 26, 11, 27,
                                                       12, 28, 13, 29, 14, 30, 15, 31);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < WORDS; i++)
            rows[i] = mixed[i];
    }
}

SIMD_BODY void compress(lanes state[4], const lanes words[WORDS]) {
    lanes a = state[0], b = state[1], c = state[2], d = state[3];
#pragma GCC unroll 64
    for (int step = 0; step < 64; step++) {
        int round = step / 16, rotation = ROTATIONS[round][step % 4];
        lanes sum = a + SINES[step];
        if (round == 0)
            sum = sum + words[step] + (d ^ (b & (c ^ d)));
        else if (round == 1)
            sum = sum + words[(5 * step + 1) % WORDS] + (c ^ (d & (b ^ c)));
        else if (round == 2)
            sum = sum + words[(3 * step + 5) % WORDS] + (b ^ c ^ d);
        else
            sum = sum + words[7 * step % WORDS] + (c ^ (b | ~d));
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

// Fills in the block of the padded message that starts at `at`, and says whether it is the last.
SIMD_BODY bool load_block(struct str name, size_t at, lanes *row) {
    char *block = (char *)row;
    bool is_last = at + BLOCK - LENGTH_SIZE > name.size;
    if (at + BLOCK <= name.size) {
        memcpy(block, name.data + at, BLOCK);
    } else {
        memset(block, 0, BLOCK);
        if (at < name.size)
            memcpy(block, name.data + at, name.size - at);
        if (at <= name.size)
            block[name.size - at] = (char)0x80;
        if (is_last)
            store_le64(block + BLOCK - LENGTH_SIZE, (uint64_t)name.size * 8);
    }
    for (int i = 0; HOST_IS_BIG_ENDIAN && i < WORDS; i++)
        (*row)[i] = __builtin_bswap32((*row)[i]);
    return is_last;
}

// A lane that ends its name takes the next one, so names of unequal length waste nothing.
SIMD_BODY void name_hash_many_body(const struct str *names, size_t count, uint64_t *hashes) {
    lanes state[4] = {{0}}, rows[LANES] = {{0}}, is_fresh = ~(lanes){0};
    size_t name_of[LANES], offset_of[LANES] = {0}, next = LANES;
    for (size_t lane = 0; lane < LANES; lane++)
        name_of[lane] = lane;
    for (size_t done = 0; done < count;) {
        unsigned ending = 0;
        for (unsigned lane = 0; lane < LANES; lane++) {
            if (name_of[lane] < count)
                ending |= (unsigned)load_block(names[name_of[lane]], offset_of[lane], &rows[lane])
                          << lane;
            offset_of[lane] += BLOCK;
        }
        for (int i = 0; i < 4; i++)
            state[i] = (state[i] & ~is_fresh) | (INITIAL[i] & is_fresh);
        transpose(rows);
        compress(state, rows);
        is_fresh = (lanes){0};
        for (; ending; ending &= ending - 1, done++) {
            int lane = __builtin_ctz(ending);
            hashes[name_of[lane]] = (uint64_t)state[1][lane] << 32 | state[0][lane];
            name_of[lane] = next++;
            offset_of[lane] = 0;
            is_fresh[lane] = UINT32_MAX;
        }
    }
}

SIMD_DISPATCH(extern, void, name_hash_many,
              (const struct str *names, size_t count, uint64_t *hashes), (names, count, hashes))
