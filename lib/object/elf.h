// Reads an ELF binary's build id and profile sections.
#pragma once

#include "object/object.h"

// Errors do not name the file.
bool object_read_elf(struct object_file *object, int fd, enum correlation correlation,
                     struct error *error);
