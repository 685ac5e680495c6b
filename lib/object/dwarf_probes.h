// Finds functions in DWARF. Clang describes each one's counters as a variable __profc_NAME inside
// the function, with its name, hash and number of counters as annotations. From release 23 on,
// __profbm_NAME describes its MC/DC bitmap likewise.
#pragma once

#include "object/object.h"

#include <libelf.h>

// Fills in the binary's probes and complaints. Its counter section is known.
bool object_read_probes(struct object_file *object, Elf *elf, struct error *error);
