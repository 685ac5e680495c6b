#include "formats/instr/symbols.h"

#include "base/text.h"
#include "profile/name_hash.h"

struct str symbols_find(const struct symbols *symbols, uint64_t hash) {
    TABLE_FOR (probe, &symbols->index, hash)
        if (symbols->list.items[probe.id].hash == hash)
            return symbols->list.items[probe.id].name;
    return STR("");
}

bool symbols_add(struct symbols *symbols, uint64_t hash, struct str name) {
    if (symbols_find(symbols, hash).size)
        return true;
    if (!table_reserve(&symbols->index, 1) ||
        !vec_push(&symbols->list, (struct symbol){hash, name}))
        return false;
    table_insert(&symbols->index, hash, (uint32_t)symbols->list.count - 1);
    return true;
}

bool symbols_add_set(struct symbols *symbols, const struct strset *names) {
    size_t count = names->strings.count;
    uint64_t *hashes = array_allocate(count, sizeof *hashes);
    bool ok = hashes && table_reserve(&symbols->index, count);
    if (ok)
        name_hash_many(names->strings.items, count, hashes);
    for (size_t i = 0; ok && i < count; i++)
        ok = symbols_add(symbols, hashes[i], names->strings.items[i]);
    free(hashes);
    return ok;
}

static bool collect_names(struct instr_reader *reader, struct strset *names, struct error *error) {
    struct record record;
    enum read_result result;
    while ((result = instr_reader_next(reader, &record, error)) == READ_MORE)
        if (!strset_add(names, function_name(record.function), NULL))
            return fail_memory(error);
    for (struct str rest = buffer_str(&reader->vtable_names); result == READ_END && rest.size;) {
        struct str name = text_split(&rest, NAME_SEPARATOR);
        if (name.size && !strset_add(names, name, NULL))
            return fail_memory(error);
    }
    return result == READ_END;
}

bool symbols_read(struct symbols *symbols, struct instr_reader *reader, struct error *error) {
    return collect_names(reader, &symbols->names, error) &&
           (symbols_add_set(symbols, &symbols->names) || fail_memory(error));
}

bool symbols_load(struct symbols *symbols, const struct profile_file *file, struct pool *pool,
                  struct error *error) {
    if (symbols->is_loaded)
        return true;
    symbols->is_loaded = true;
    struct profile_file twin = profile_file_twin(file);
    struct instr_reader reader = {0};
    struct instr_reader_options options = {
        .pool = pool, .skips_correlated = true, .mentioned = &symbols->names};
    bool ok =
        instr_reader_open(&reader, &twin, &options, error) && symbols_read(symbols, &reader, error);
    instr_reader_free(&reader);
    source_free(&twin.source);
    return ok;
}

void symbols_free(struct symbols *symbols) {
    vec_free(&symbols->list);
    table_free(&symbols->index);
    strset_free(&symbols->names);
}
