// One function's value data, as raw and indexed profiles both hold it:
//
//     u32 size of the blob, a multiple of 8;  u32 number of kinds
//     for each kind with sites, ascending:
//         u32 kind;  u32 number of sites;  u8 number of entries for each site;  zeros up to 8
//         the entries, site by site: u64 value, u64 count
#pragma once

#include "base/error.h"
#include "formats/instr/payload.h"

enum { VALUE_BLOB_HEADER_SIZE = 8 };

// Turns what a raw profile stores for call targets and vtables into name hashes.
struct value_translation;

// Reads the blob that opens `bytes`, which lie at `offset` of a file. Appends its values and sites
// to the payload, and gives its numbers of sites and its size. `translation` may be NULL.
bool value_blob_read(struct str bytes, bool swap, uint64_t offset,
                     const struct value_translation *translation, struct payload *payload,
                     uint16_t sites[VALUE_KINDS], size_t *size, struct error *error);

// Both cover only the first `kinds` kinds. No site may have more than MAX_SITE_VALUES entries.
size_t value_blob_size(const struct record *record, unsigned kinds);
char *value_blob_write(const struct record *record, unsigned kinds, char *at);
