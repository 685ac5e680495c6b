// The two binary forms of a sample profile. Numbers are ULEB128 unless a width is given.
//
//     binary     magic, version, SUMMARY, NAMES, FUNCTION...
//     extbinary  magic, version, u64 n, n x (u64 type, flags, offset, size), sections
//
//     SUMMARY    total, max count, max head, lines, functions, n, n x (cutoff, min count, lines)
//     NAMES      n, n x (text and NUL | MD5 | u64 MD5)
//     CONTEXTS   n, n x (m, m x (name, line, discriminator))
//     FUNCTION   head, name or context, BODY
//     BODY       total, n, n x (line, discriminator, count, m, m x (name, count)),
//                       n, n x (line, discriminator, name, BODY)
//                       [n, n x (line, discriminator, m, m x (vtable name, count))]
//     OFFSETS    n, n x (name or context, offset in the section of functions)
//     METADATA   (name or context, FACTS)...
//     FACTS      [checksum] [attributes]
//                [without contexts: n, n x (line, discriminator, name, FACTS)]
//     SYMBOLS    (text and NUL)...
//
// Names and contexts are indexes into their tables. Sections are read in the order of the header,
// wherever they lie. A compressed one is: plain size, packed size, zlib stream.
#pragma once

#include "formats/sample/formats.h"

#define SAMPLE_MAGIC_BINARY UINT64_C(0x5350524f463432ff)
#define SAMPLE_MAGIC_EXTBINARY UINT64_C(0x5350524f46343204)

enum { SAMPLE_VERSION = 103 };

// 0 for the forms that have no version.
static inline uint32_t sample_version_of(const struct format *format) {
    return format == &FORMAT_SAMPLE_BINARY || format == &FORMAT_SAMPLE_EXTBINARY ? SAMPLE_VERSION
                                                                                 : 0;
}

enum section_type {
    SECTION_INVALID,
    SECTION_SUMMARY,
    SECTION_NAMES,
    SECTION_SYMBOLS,
    SECTION_OFFSETS,
    SECTION_METADATA,
    SECTION_CONTEXTS,
    SECTION_FUNCTIONS = 32,
};

struct sample_section {
    uint64_t type, flags, offset, size;
};

#define SECTION_COMPRESSED UINT64_C(1)
#define SECTION_FLAT UINT64_C(2) // its functions have no inlined calls

// The high half of the flags depends on the section's type.
#define SECTION_FLAG(bit) (UINT64_C(1) << (32 + (bit)))
#define SUMMARY_PARTIAL SECTION_FLAG(0)
#define SUMMARY_CONTEXTS SECTION_FLAG(1)
#define SUMMARY_FLOW_SENSITIVE SECTION_FLAG(2)
#define SUMMARY_PREINLINED SECTION_FLAG(4)
#define SUMMARY_VTABLES SECTION_FLAG(5)
#define NAMES_MD5 SECTION_FLAG(0)
#define NAMES_FIXED_MD5 SECTION_FLAG(1)
#define NAMES_UNIQUE_SUFFIXES SECTION_FLAG(2)
#define OFFSETS_ORDERED SECTION_FLAG(0)
#define METADATA_PROBES SECTION_FLAG(0)
#define METADATA_ATTRIBUTES SECTION_FLAG(1)

// What -funique-internal-linkage-names puts into the names of static functions.
#define UNIQUE_SUFFIX ".__uniq."

// What a profile is, in whatever form it came.
enum sample_trait {
    TRAIT_CONTEXTS = 1,
    TRAIT_PROBES = 2,
    TRAIT_FLOW_SENSITIVE = 4,
    TRAIT_PREINLINED = 8,
    TRAIT_VTABLES = 16,
    TRAIT_HASHED_SUFFIXES = 32, // its MD5 names are those of symbols with UNIQUE_SUFFIX left on
    TRAIT_MISSING_SPACE = 64,   // see MISSING_SPACE_WARNING
};
