// Which LLVM release the user wants the program to act as.
#pragma once

#include "base/error.h"

#include <stdint.h>

#define NO_RELEASE_OPTION UINT64_MAX

// From --for-llvm, or else PROFMERGE_LLVM, or else a program name that ends in -N. Gives 0 if none
// of them says.
bool llvm_release(uint64_t option, const char *program, unsigned *release, struct error *error);
