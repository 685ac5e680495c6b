// The words of a command line, with each @FILE replaced by the words in that file.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"

typedef VEC(const char *) word_vec;

// All zeros is an empty one.
struct arguments {
    word_vec words;
    size_t files;      // how many have been read
    struct arena text; // of the words that came from files
};

// A word whose file does not exist stays as it is, since a profile's name may start with @. In a
// file, words are separated by white space, with quotes and backslashes as GCC reads them.
bool arguments_add(struct arguments *arguments, const char *word, struct error *error);
void arguments_free(struct arguments *arguments);
