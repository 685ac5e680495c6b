// Writes the text format, sorted by name and hash, with the comments that llvm-profdata writes.
#include "base/escape.h"
#include "base/name_sort.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/instr/text/format.h"
#include "formats/instr/writers.h"
#include "io/lines.h"

enum { NAMES_PER_PIECE = 1024, PREFETCH_DISTANCE = 8, QUOTED_NAME_LIMIT = 500 };

struct writer {
    const struct instr_profile *profile;
    format_detector *detect;
    struct sort_item *names; // their ids are first slots
    struct symbols symbols;
    atomic_bool needs_symbols;
};

static bool refuse_name(struct str name, const char *reason, struct error *error) {
    return fail(error, ERROR_UNSUPPORTED, "the text format cannot represent the name '%.*s': %s",
                (int)MIN(name.size, QUOTED_NAME_LIMIT), name.data, reason);
}

// For any name, be it that of a function or of a value.
static bool check_line(struct str name, struct error *error) {
    if (!text_is_plain(name))
        for (size_t i = 0; i < name.size; i++)
            if (((uint8_t)name.data[i] < ' ' && name.data[i] != '\t') || name.data[i] == 0x7f)
                return refuse_name(name, "it holds a control character", error);
    if (!name.size || text_trim(name).size != name.size)
        return refuse_name(name, "it starts or ends with a space", error);
    if (text_skip_bom(name).size != name.size)
        return refuse_name(name, "it starts with a byte-order mark", error);
    return name.data[0] != '#' || refuse_name(name, "it would be read as a comment", error);
}

bool instr_text_check_name(struct str name, struct error *error) {
    uint64_t number;
    if (!check_line(name, error))
        return false;
    if (parse_decimal(name, &number) || text_opens_bitmap(name))
        return refuse_name(name, "it would be read as a number", error);
    return name.data[0] != ':' || refuse_name(name, "it would be read as a header", error);
}

static void put_number_line(struct buffer *out, struct str before, uint64_t number) {
    buffer_put(out, before);
    buffer_put_decimal(out, number);
    buffer_put_char(out, '\n');
}

static void put_values(struct buffer *out, const struct record *record, enum value_kind kind,
                       const struct symbols *symbols) {
    static const char *const kind_names[] = {"IndirectCallTarget", "MemOPSize", "VTableTarget"};
    unsigned sites = record->function->shape.sites[kind];
    buffer_put_text(out, "# ValueKind = IPVK_");
    buffer_put_text(out, kind_names[kind]);
    put_number_line(out, STR(":\n"), kind);
    put_number_line(out, STR("# NumValueSites:\n"), sites);
    for (struct site_walk walk = site_walk_start(record, kind); sites; sites--) {
        struct site site = site_walk_next(&walk);
        put_number_line(out, STR(""), site.count);
        for (size_t i = 0; i < site.count; i++) {
            if (kind == VALUE_MEMOP_SIZE) {
                buffer_put_decimal(out, site.values[i].value);
            } else {
                struct str name = symbols_find(symbols, site.values[i].value);
                buffer_put(out, name.size ? name : STR(UNKNOWN_TARGET));
            }
            put_number_line(out, STR(":"), site.values[i].count);
        }
    }
}

void instr_text_put_record(struct buffer *out, const struct record *record,
                           const struct symbols *symbols) {
    const struct shape *shape = &record->function->shape;
    buffer_put(out, function_name(record->function));
    put_number_line(out, STR("\n# Func Hash:\n"), record->function->hash);
    put_number_line(out, STR("# Num Counters:\n"), shape->counters);
    buffer_put(out, STR("# Counter Values:\n"));
    for (size_t i = 0; i < shape->counters; i++)
        put_number_line(out, STR(""), record->counts[i]);
    if (shape->bitmap_size) {
        put_number_line(out, STR("# Num Bitmap Bytes:\n$"), shape->bitmap_size);
        buffer_put(out, STR("# Bitmap Byte Values:\n"));
        for (size_t i = 0; i < shape->bitmap_size; i++) {
            buffer_put(out, STR("0x"));
            buffer_put_hex(out, record->bitmap[i], 1);
            buffer_put_char(out, '\n');
        }
        buffer_put_char(out, '\n');
    }
    unsigned kinds = 0;
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        kinds += shape->sites[kind] > 0;
    if (kinds)
        put_number_line(out, STR("# Num Value Kinds:\n"), kinds);
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        if (shape->sites[kind])
            put_values(out, record, kind, symbols);
    buffer_put_char(out, '\n');
}

static bool put_traces(const struct writer *writer, struct buffer *out, struct error *error) {
    const struct traces *traces = writer->profile->traces;
    put_number_line(out, STR(":temporal_prof_traces\n# Num Temporal Profile Traces:\n"),
                    traces->list.count);
    put_number_line(out, STR("# Temporal Profile Trace Stream Size:\n"), traces->seen);
    VEC_FOR (trace, &traces->list) {
        put_number_line(out, STR("# Weight:\n"), trace->weight);
        for (size_t i = 0; i < trace->length; i++) {
            struct str name = symbols_find(&writer->symbols, trace->name_hashes[i]);
            if (memchr(name.data, ',', name.size))
                return refuse_name(name, "it holds a comma, and is in a temporal trace", error);
            buffer_put(out, name);
            buffer_put_char(out, ',');
        }
        buffer_put_char(out, '\n');
    }
    buffer_put_char(out, '\n');
    return true;
}

// At the very start, a name must not pass for another format.
static void guard_first_name(const struct writer *writer, struct str name, struct buffer *out) {
    if (writer->detect((struct str){name.data, MIN(name.size, FORMAT_MAGIC_SIZE)}) != &FORMAT_TEXT)
        buffer_put_text(out, "# Front-end instrumentation\n");
}

static bool put_headers(const struct writer *writer, struct buffer *out, struct error *error) {
    uint64_t flags = writer->profile->flags;
    if (flags & FLAG_CONTEXT_SENSITIVE)
        buffer_put_text(out, "# CSIR level Instrumentation Flag\n:csir\n");
    else if (flags & FLAG_IR)
        buffer_put_text(out, "# IR level Instrumentation Flag\n:ir\n");
    if (flags & FLAG_ENTRY_FIRST)
        buffer_put_text(out, "# Always instrument the function entry block\n:entry_first\n");
    if (flags & FLAG_LOOP_ENTRIES)
        buffer_put_text(out,
                        "# Always instrument the loop entry blocks\n:instrument_loop_entries\n");
    if (flags & FLAG_BYTE_COVERAGE)
        buffer_put_text(out, "# Instrument block coverage\n:single_byte_coverage\n");
    if (flags & FLAG_TEMPORAL)
        return put_traces(writer, out, error);
    if (!out->size && writer->profile->name_count)
        guard_first_name(writer, (struct str){writer->names[0].name, writer->names[0].name_size},
                         out);
    return true;
}

static bool list_names(void *argument, size_t task, struct error *error) {
    struct writer *writer = argument;
    const struct instr_profile *profile = writer->profile;
    bool needs_symbols = false;
    for (size_t i = task * NAMES_PER_TASK; i < name_task_end(task, profile->name_count); i++) {
        const struct function *function = &profile->slots[profile->names[i]].function;
        if (!instr_text_check_name(function_name(function), error))
            return false;
        writer->names[i] =
            (struct sort_item){function->name, function->name_size, profile->names[i]};
        NAME_RECORDS_FOR (id, profile, profile->names[i])
            needs_symbols |= shape_sites(&profile->slots[id].function.shape) > 0;
    }
    if (needs_symbols)
        writer->needs_symbols = true;
    return true;
}

static bool list_function_symbols(struct writer *writer, struct error *error) {
    const struct instr_profile *profile = writer->profile;
    if (!writer->needs_symbols && !profile->traces->list.count)
        return true;
    bool ok = table_reserve(&writer->symbols.index, profile->name_count);
    for (size_t i = 0; ok && i < profile->name_count; i++) {
        const struct function *function = &profile->slots[writer->names[i].id].function;
        ok = symbols_add(&writer->symbols, function->name_hash, function_name(function));
    }
    return ok || fail_memory(error);
}

// After the traces are formatted: they list functions, so a vtable's name would not read back.
static bool list_vtable_symbols(struct writer *writer, struct error *error) {
    const struct strset *names = writer->profile->vtable_names;
    if (!writer->needs_symbols)
        return true;
    VEC_FOR (name, &names->strings)
        if (!check_line(*name, error))
            return false;
    return symbols_add_set(&writer->symbols, names) || fail_memory(error);
}

static bool fill_piece(void *argument, size_t piece, struct buffer *out, struct error *error) {
    (void)error;
    const struct writer *writer = argument;
    const struct instr_profile *profile = writer->profile;
    size_t end = MIN((piece + 1) * NAMES_PER_PIECE, profile->name_count);
    for (size_t i = piece * NAMES_PER_PIECE; i < end; i++) {
        if (i + 2 * (size_t)PREFETCH_DISTANCE < end) {
            instr_profile_prefetch_slot(profile,
                                        writer->names[i + 2 * (size_t)PREFETCH_DISTANCE].id);
            instr_profile_prefetch_content(profile, writer->names[i + PREFETCH_DISTANCE].id);
        }
        NAME_RECORDS_FOR (id, profile, writer->names[i].id) {
            struct record record = instr_profile_record(profile, id);
            instr_text_put_record(out, &record, &writer->symbols);
        }
    }
    return true;
}

bool instr_text_write(const struct instr_profile *profile, format_detector *detect,
                      struct pool *pool, struct output *output, struct error *error) {
    size_t count = profile->name_count;
    struct writer writer = {profile, detect, .names = array_allocate(count, sizeof *writer.names)};
    struct buffer head = {0};
    bool ok = (writer.names || fail_memory(error)) &&
              pool_run(pool, name_tasks(count), list_names, &writer, error) &&
              name_sort(writer.names, count, pool, error) &&
              list_function_symbols(&writer, error) && put_headers(&writer, &head, error) &&
              list_vtable_symbols(&writer, error) && output_flush(output, &head, error) &&
              output_write_pieces(output, pool, (count + NAMES_PER_PIECE - 1) / NAMES_PER_PIECE,
                                  fill_piece, &writer, error);
    buffer_free(&head);
    symbols_free(&writer.symbols);
    free(writer.names);
    return ok;
}
