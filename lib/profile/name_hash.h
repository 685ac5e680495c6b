// Profiles refer to a name by the first 8 bytes of its MD5 digest, read as little-endian.
#pragma once

#include "base/bytes.h"

uint64_t name_hash(struct str name);
// The same for many names, several times faster than one by one.
void name_hash_many(const struct str *names, size_t count, uint64_t *hashes);
