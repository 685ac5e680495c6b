// The public reader: gives the records of formats/instr/reader.h a form that will not change.
#include "formats/instr/reader.h"

#include "api/status.h"
#include "formats/families.h"
#include "profile/name_hash.h"

struct profmerge_reader {
    char *path; // NULL for memory
    struct profile_file file;
    struct instr_reader reader;
    struct profmerge_profile profile;
    enum read_result result; // of the last step
    struct error failure;

    // The current record, and what it points to.
    struct profmerge_record record;
    struct buffer name;
    VEC(struct profmerge_site) sites;
    VEC(struct profmerge_value) values;
};

_Static_assert((int)PROFMERGE_VALUE_CALL_TARGET == VALUE_CALL_TARGET &&
                   (int)PROFMERGE_VALUE_MEMOP_SIZE == VALUE_MEMOP_SIZE &&
                   (int)PROFMERGE_VALUE_VTABLE == VALUE_VTABLE,
               "both number the kinds as the files do");

static struct profmerge_profile describe(const struct instr_reader *reader) {
    const struct input_facts *facts = &reader->facts;
    static const struct {
        uint64_t inner;
        uint32_t outer;
    } flags[] = {
        {FLAG_IR, PROFMERGE_PROFILE_IR},
        {FLAG_CONTEXT_SENSITIVE, PROFMERGE_PROFILE_CONTEXT_SENSITIVE},
        {FLAG_ENTRY_FIRST, PROFMERGE_PROFILE_ENTRY_FIRST},
        {FLAG_LOOP_ENTRIES, PROFMERGE_PROFILE_LOOP_ENTRIES},
        {FLAG_BYTE_COVERAGE, PROFMERGE_PROFILE_BYTE_COVERAGE},
        {FLAG_ENTRY_ONLY, PROFMERGE_PROFILE_ENTRY_ONLY},
        {FLAG_TEMPORAL, PROFMERGE_PROFILE_TEMPORAL},
    };
    struct profmerge_profile profile = {.version = facts->version};
    profile.format = facts->format == &FORMAT_RAW       ? PROFMERGE_FORMAT_RAW
                     : facts->format == &FORMAT_INDEXED ? PROFMERGE_FORMAT_INDEXED
                     : facts->format == &FORMAT_TEXT    ? PROFMERGE_FORMAT_TEXT
                                                        : PROFMERGE_FORMAT_EMPTY;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (reader->traits.flags & flags[i].inner)
            profile.flags |= flags[i].outer;
    return profile;
}

static bool start(struct profmerge_reader *reader, const char *path, struct str bytes,
                  struct error *error) {
    struct profile_file *file = &reader->file;
    if (path && !(reader->path = strdup(path)))
        return fail_memory(error);
    if (!(path ? profile_file_open(file, path, 0, error)
               : profile_file_open_memory(file, bytes, error)) ||
        !instr_reader_open(&reader->reader, file, &(struct instr_reader_options){0}, error))
        return false;
    reader->profile = describe(&reader->reader);
    return true;
}

static enum profmerge_status open_reader(const char *path, struct str bytes,
                                         struct profmerge_reader **reader,
                                         struct profmerge_error *out) {
    struct error cause;
    *reader = calloc(1, sizeof **reader);
    if ((*reader || fail_memory(&cause)) && start(*reader, path, bytes, &cause))
        return PROFMERGE_OK;
    profmerge_reader_close(*reader);
    *reader = NULL;
    if (path)
        error_prefix(&cause, path);
    return status_of(false, &cause, out);
}

enum profmerge_status profmerge_reader_open_file(const char *path, struct profmerge_reader **reader,
                                                 struct profmerge_error *error) {
    *reader = NULL;
    return path ? open_reader(path, STR(""), reader, error)
                : status_report(error, PROFMERGE_INVALID, "the path is NULL");
}

enum profmerge_status profmerge_reader_open_memory(const void *data, size_t size,
                                                   struct profmerge_reader **reader,
                                                   struct profmerge_error *error) {
    *reader = NULL;
    return data || !size ? open_reader(NULL, (struct str){data, size}, reader, error)
                         : status_report(error, PROFMERGE_INVALID, "there is a size but no data");
}

void profmerge_reader_close(struct profmerge_reader *reader) {
    if (!reader)
        return;
    instr_reader_free(&reader->reader);
    source_free(&reader->file.source);
    buffer_free(&reader->name);
    vec_free(&reader->sites);
    vec_free(&reader->values);
    free(reader->path);
    free(reader);
}

const struct profmerge_profile *profmerge_reader_profile(const struct profmerge_reader *reader) {
    return &reader->profile;
}

static bool copy_sites(struct profmerge_reader *reader, const struct record *record) {
    const struct shape *shape = &record->function->shape;
    reader->sites.count = reader->values.count = 0;
    // Sites point into the values, which therefore must not move.
    if (!vec_reserve(&reader->sites, shape_sites(shape)) ||
        !vec_reserve(&reader->values, record->value_count + 1))
        return false;
    struct profmerge_value *next = reader->values.items;
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++) {
        struct site_walk walk = site_walk_start(record, kind);
        for (unsigned i = 0; i < shape->sites[kind]; i++) {
            struct site site = site_walk_next(&walk);
            reader->sites.items[reader->sites.count++] =
                (struct profmerge_site){(enum profmerge_value_kind)kind, next, site.count};
            for (size_t j = 0; j < site.count; j++)
                *next++ = (struct profmerge_value){site.values[j].value, site.values[j].count};
        }
    }
    return true;
}

static bool publish(struct profmerge_reader *reader, const struct record *record) {
    const struct function *function = record->function;
    struct str name = function_name(function);
    buffer_clear(&reader->name);
    buffer_put(&reader->name, name);
    buffer_put_char(&reader->name, '\0');
    if (reader->name.failed || !copy_sites(reader, record))
        return false;
    bool lacks_name_hash = reader->profile.format == PROFMERGE_FORMAT_TEXT;
    reader->record = (struct profmerge_record){
        .name = reader->name.data,
        .name_size = name.size,
        .name_hash = lacks_name_hash ? name_hash(name) : function->name_hash,
        .hash = function->hash,
        .counters = record->counts,
        .counter_count = function->shape.counters,
        .bitmap = record->bitmap,
        .bitmap_size = function->shape.bitmap_size,
        .sites = reader->sites.items,
        .site_count = reader->sites.count,
    };
    return true;
}

static enum read_result step(struct profmerge_reader *reader, struct error *error) {
    struct record record;
    enum read_result result = instr_reader_next(&reader->reader, &record, error);
    if (result == READ_MORE && !(publish(reader, &record) || fail_memory(error)))
        result = READ_FAILED;
    if (result == READ_FAILED && reader->path)
        error_prefix(error, reader->path);
    return result;
}

enum profmerge_status profmerge_reader_next(struct profmerge_reader *reader,
                                            const struct profmerge_record **record,
                                            struct profmerge_error *error) {
    if (reader->result == READ_MORE)
        reader->result = step(reader, &reader->failure);
    *record = reader->result == READ_MORE ? &reader->record : NULL;
    return status_of(reader->result != READ_FAILED, &reader->failure, error);
}
