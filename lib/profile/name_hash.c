// One MD5 digest is a chain of dependent steps, so a library cannot speed it up. Many names can
// take those steps together, one in each lane of a vector. The steps are those of RFC 1321.
#include "profile/name_hash.h"

#include "base/simd.h"

#include <md5.h>

enum { BLOCK = 64, LENGTH_SIZE = 8, WORDS = BLOCK / 4 };

// Each step waits for the one before, so several vectors are in flight. They are no wider than
// AVX2's, since GCC would keep wider ones in memory.
enum { WIDTH = 8, VECTORS = 3, LANES = VECTORS * WIDTH };

typedef uint32_t vector __attribute__((vector_size(4 * WIDTH)));
typedef uint32_t quad __attribute__((vector_size(16)));

// One word for each name.
union lanes {
    vector vectors[VECTORS];
    quad quads[LANES / 4];
    uint32_t words[LANES];
};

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

// Gives each word of the blocks its own row, four words of four blocks at a time: every processor
// has these shuffles, while GCC would do wider ones word by word.
SIMD_BODY void transpose(const char *const blocks[LANES], union lanes words[WORDS]) {
    for (size_t lane = 0; lane < LANES; lane += 4) {
#pragma GCC unroll 4
        for (size_t word = 0; word < WORDS; word += 4) {
            quad in[4], mixed[4];
            for (size_t i = 0; i < 4; i++)
                memcpy(&in[i], blocks[lane + i] + 4 * word, sizeof *in);
            for (size_t i = 0; i < 2; i++) {
                mixed[2 * i] = __builtin_shufflevector(in[i], in[i + 2], 0, 4, 1, 5);
                mixed[2 * i + 1] = __builtin_shufflevector(in[i], in[i + 2], 2, 6, 3, 7);
            }
            for (size_t i = 0; i < 2; i++) {
                words[word + 2 * i].quads[lane / 4] =
                    __builtin_shufflevector(mixed[i], mixed[i + 2], 0, 4, 1, 5);
                words[word + 2 * i + 1].quads[lane / 4] =
                    __builtin_shufflevector(mixed[i], mixed[i + 2], 2, 6, 3, 7);
            }
        }
    }
    for (size_t word = 0; HOST_IS_BIG_ENDIAN && word < WORDS; word++)
        for (size_t lane = 0; lane < LANES; lane++)
            words[word].words[lane] = __builtin_bswap32(words[word].words[lane]);
}

SIMD_BODY void take_step(int step, vector state[4], const union lanes words[WORDS], size_t index) {
    int round = step / 16, rotation = ROTATIONS[round][step % 4];
    vector b = state[1], c = state[2], d = state[3], sum = state[0] + SINES[step];
    if (round == 0)
        sum = sum + words[step].vectors[index] + (d ^ (b & (c ^ d)));
    else if (round == 1)
        sum = sum + words[(5 * step + 1) % WORDS].vectors[index] + (c ^ (d & (b ^ c)));
    else if (round == 2)
        sum = sum + words[(3 * step + 5) % WORDS].vectors[index] + (b ^ c ^ d);
    else
        sum = sum + words[7 * step % WORDS].vectors[index] + (c ^ (b | ~d));
    state[0] = d;
    state[1] = b + (sum << rotation | sum >> (32 - rotation));
    state[2] = b;
    state[3] = c;
}

SIMD_BODY void compress(union lanes digests[4], const union lanes words[WORDS]) {
    vector states[VECTORS][4];
    for (size_t index = 0; index < VECTORS; index++)
        for (size_t i = 0; i < 4; i++)
            states[index][i] = digests[i].vectors[index];
#pragma GCC unroll 64
    for (int step = 0; step < 64; step++)
#pragma GCC unroll 4
        for (size_t index = 0; index < VECTORS; index++)
            take_step(step, states[index], words, index);
    for (size_t index = 0; index < VECTORS; index++)
        for (size_t i = 0; i < 4; i++)
            digests[i].vectors[index] += states[index][i];
}

static inline bool is_last_block(struct str name, size_t at) {
    return at + BLOCK - LENGTH_SIZE > name.size;
}

// The block of the padded message that starts at `at`: in the name itself, or else in `spare`.
SIMD_BODY const char *find_block(struct str name, size_t at, char spare[BLOCK]) {
    if (at + BLOCK <= name.size)
        return name.data + at;
    memset(spare, 0, BLOCK);
    if (at < name.size)
        memcpy(spare, name.data + at, name.size - at);
    if (at <= name.size)
        spare[name.size - at] = (char)0x80;
    if (is_last_block(name, at))
        store_le64(spare + BLOCK - LENGTH_SIZE, (uint64_t)name.size * 8);
    return spare;
}

SIMD_BODY void restart(union lanes digests[4], size_t lane) {
    for (size_t i = 0; i < 4; i++)
        digests[i].words[lane] = INITIAL[i];
}

// A lane that ends its name takes the next one, so names of unequal length waste nothing.
SIMD_BODY void name_hash_many_body(const struct str *names, size_t count, uint64_t *hashes) {
    union lanes digests[4], words[WORDS];
    _Alignas(BLOCK) char spares[LANES][BLOCK];
    const char *blocks[LANES];
    size_t name_of[LANES], offset_of[LANES] = {0}, next = LANES;
    for (size_t lane = 0; lane < LANES; lane++) {
        name_of[lane] = lane;
        blocks[lane] = (const char *)SINES; // an idle lane hashes anything
        restart(digests, lane);
    }
    for (size_t done = 0; done < count;) {
        unsigned ending = 0;
        for (unsigned lane = 0; lane < LANES; lane++) {
            if (name_of[lane] >= count)
                continue;
            struct str name = names[name_of[lane]];
            blocks[lane] = find_block(name, offset_of[lane], spares[lane]);
            ending |= (unsigned)is_last_block(name, offset_of[lane]) << lane;
            offset_of[lane] += BLOCK;
        }
        transpose(blocks, words);
        compress(digests, words);
        for (; ending; ending &= ending - 1, done++) {
            size_t lane = (size_t)__builtin_ctz(ending);
            hashes[name_of[lane]] = (uint64_t)digests[1].words[lane] << 32 | digests[0].words[lane];
            name_of[lane] = next++;
            offset_of[lane] = 0;
            restart(digests, lane);
        }
    }
}

SIMD_DISPATCH(extern, void, name_hash_many,
              (const struct str *names, size_t count, uint64_t *hashes), (names, count, hashes))
