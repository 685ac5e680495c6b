// Names by their hashes, for spelling out call targets, vtables and traces.
#pragma once

#include "formats/instr/reader.h"

struct symbol {
    uint64_t hash;
    struct str name;
};

// All zeros is an empty table.
struct symbols {
    VEC(struct symbol) list;
    struct table index;
    struct strset names; // of those that the table owns
    bool is_loaded;
};

// Borrows the name. The first name with a hash stays. False if there is no memory.
bool symbols_add(struct symbols *symbols, uint64_t hash, struct str name);
// Adds every name of a set, and borrows them.
bool symbols_add_set(struct symbols *symbols, const struct strset *names);
// Reads a whole profile, and keeps a copy of every name that it holds. It disturbs no reader of the
// source, and does nothing the second time.
bool symbols_load(struct symbols *symbols, const struct profile_file *file, struct pool *pool,
                  struct error *error);
// The same with an open reader, which then has the profile's traces.
bool symbols_read(struct symbols *symbols, struct instr_reader *reader, struct error *error);
void symbols_free(struct symbols *symbols);

// Empty if no name has that hash.
struct str symbols_find(const struct symbols *symbols, uint64_t hash);
