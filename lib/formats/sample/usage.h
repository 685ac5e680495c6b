// Which symbols some functions mention: as themselves, in their contexts, or in their bodies.
#pragma once

#include "formats/sample/sums.h"

// Appends each once, without a checksum and in no particular order. False if there is no memory.
bool names_in_use(const struct sample_function *functions, size_t count, bool with_vtables,
                  const struct name_pool *names, struct pool *pool, name_list *used);
