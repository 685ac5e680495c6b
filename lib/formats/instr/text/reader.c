// Reads the text format a window at a time. What the window cuts short is read again from its
// start.
#include "formats/instr/reader.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/instr/error_texts.h"
#include "formats/instr/reader_format.h"
#include "formats/instr/text/format.h"
#include "io/line_window.h"
#include "profile/name_hash.h"

enum { BATCH_SIZE = 512 };

struct text_state {
    struct line_window window;
    struct str line; // the line in hand, if `has_line`
    bool has_line;
    bool starved; // a line was wanted that is in the file but not in the window
    value_vec values[VALUE_KINDS];
    struct digest_census census;
};

// Makes the next line the one in hand.
static inline bool peek_line(struct instr_reader *reader) {
    struct text_state *state = reader->state;
    if (!state->has_line) {
        state->has_line = lines_next(&state->window.lines, &state->line);
        state->starved |= !state->has_line && state->window.end < reader->source->size;
    }
    return state->has_line;
}

static inline bool take_line(struct instr_reader *reader, const char *what, struct str *line,
                             struct error *error) {
    struct text_state *state = reader->state;
    if (!peek_line(reader))
        return fail_at_line(error, state->window.lines.number, TRUNCATED "%s is missing", what);
    state->has_line = false;
    *line = state->line;
    return true;
}

static bool malformed(const struct instr_reader *reader, const char *what, const char *fault,
                      struct error *error) {
    const struct text_state *state = reader->state;
    return fail_at_line(error, state->window.lines.number, MALFORMED "%s %s", what, fault);
}

static inline bool take_number(struct instr_reader *reader, bool (*parse)(struct str, uint64_t *),
                               const char *what, uint64_t *number, struct error *error) {
    struct str line;
    return take_line(reader, what, &line, error) &&
           (parse(line, number) || malformed(reader, what, "is not a valid integer", error));
}

static bool mention(struct instr_reader *reader, struct str name, uint64_t *hash,
                    struct error *error) {
    *hash = name_hash(name);
    return !reader->options.mentioned || strset_add(reader->options.mentioned, name, NULL) ||
           fail_memory(error);
}

static bool read_trace(struct instr_reader *reader, struct error *error) {
    uint64_t weight;
    struct str line;
    if (!take_number(reader, parse_any_base, "trace weight", &weight, error) ||
        !take_line(reader, "a trace", &line, error))
        return false;
    size_t most = 1;
    for (size_t i = 0; i < line.size; i++)
        most += line.data[i] == ',';
    struct trace *trace = traces_add(&reader->traces, weight, most);
    if (!trace)
        return fail_memory(error);
    for (trace->length = 0; line.size;) {
        struct str name = text_trim(text_split(&line, ','));
        if (name.size && !mention(reader, name, &trace->name_hashes[trace->length++], error))
            return false;
    }
    return true;
}

static bool read_traces(struct instr_reader *reader, struct error *error) {
    uint64_t count = 0;
    bool ok = take_number(reader, parse_any_base, "number of traces", &count, error) &&
              take_number(reader, parse_any_base, "trace stream size", &reader->traces.seen, error);
    for (; ok && count; count--)
        ok = read_trace(reader, error);
    return ok;
}

static const struct header {
    const char *line;
    uint64_t sets, clears;
} HEADERS[] = {
    {":fe", 0, 0},
    {":ir", FLAG_IR, 0},
    {":csir", FLAG_IR | FLAG_CONTEXT_SENSITIVE, 0},
    {":entry_first", FLAG_ENTRY_FIRST, 0},
    {":not_entry_first", 0, FLAG_ENTRY_FIRST},
    {":instrument_loop_entries", FLAG_LOOP_ENTRIES, 0},
    {":single_byte_coverage", FLAG_BYTE_COVERAGE, 0},
    {":temporal_prof_traces", FLAG_TEMPORAL, 0},
};

static const struct header *find_header(struct str line) {
    for (const struct header *header = HEADERS; header < HEADERS + COUNT_OF(HEADERS); header++)
        if (text_equal_in_any_case(line, str_from(header->line)))
            return header;
    return NULL;
}

static bool read_headers(struct instr_reader *reader, struct payload *payload,
                         struct error *error) {
    (void)payload;
    struct text_state *state = reader->state;
    struct instr_traits *traits = &reader->traits;
    traces_clear(&reader->traces);
    while (peek_line(reader) && state->line.data[0] == ':') {
        const struct header *header = find_header(state->line);
        if (!header)
            return fail_at_line(error, state->window.lines.number,
                                BAD_HEADER "unknown header line");
        state->has_line = false;
        traits->flags = traits->common_flags = (traits->flags | header->sets) & ~header->clears;
        traits->says_front_end |= !header->sets && !header->clears;
        if (header->sets == FLAG_TEMPORAL && !read_traces(reader, error))
            return false;
    }
    return true;
}

// Nothing is reserved by a stated number: memory grows only with the lines that are there.
static bool read_counters(struct instr_reader *reader, struct shape *shape, struct payload *payload,
                          struct error *error) {
    uint64_t counters, count;
    if (!take_number(reader, parse_decimal, "number of counters", &counters, error))
        return false;
    if (!counters || counters > UINT32_MAX)
        return malformed(reader, "number of counters", counters ? "is too large" : "is zero",
                         error);
    shape->counters = (uint32_t)counters;
    for (count_vec *counts = NULL; counters; counters--) {
        struct str line;
        if (!take_line(reader, "a counter", &line, error))
            return false;
        if (!parse_decimal(line, &count))
            return malformed(reader, "count", "is invalid", error);
        counts = counts ? counts : payload_counts_for(payload, shape, count);
        if (!vec_push(counts, count))
            return fail_memory(error);
    }
    return true;
}

static bool read_bitmap(struct instr_reader *reader, struct shape *shape, struct payload *payload,
                        struct error *error) {
    struct text_state *state = reader->state;
    uint64_t size, byte;
    if (!peek_line(reader) || !text_opens_bitmap(state->line))
        return true;
    state->has_line = false;
    if (!parse_any_base(text_trim(str_skip(state->line, 1)), &size))
        return malformed(reader, "number of bitmap bytes", "is not a valid integer", error);
    if (size > UINT32_MAX)
        return malformed(reader, "number of bitmap bytes", "is too large", error);
    for (shape->bitmap_size = (uint32_t)size; size; size--) {
        if (!take_number(reader, parse_any_base, "bitmap byte", &byte, error))
            return false;
        if (byte > UINT8_MAX)
            return malformed(reader, "bitmap byte", "is above 255", error);
        if (!vec_push(&payload->bitmaps, (uint8_t)byte))
            return fail_memory(error);
    }
    return true;
}

static bool read_value(struct instr_reader *reader, enum value_kind kind, uint32_t site,
                       struct error *error) {
    struct text_state *state = reader->state;
    struct str line;
    if (!take_line(reader, "a value", &line, error))
        return false;
    const char *colon = text_find_last(line, ':');
    size_t split = colon ? (size_t)(colon - line.data) : 0;
    struct str name = text_trim((struct str){line.data, split});
    uint64_t value = 0, count;
    if (!name.size || !parse_decimal(text_trim(str_skip(line, split + 1)), &count) ||
        (kind == VALUE_MEMOP_SIZE && !parse_decimal(name, &value)))
        return malformed(reader, "a value", "is not of the form VALUE:COUNT", error);
    if (kind != VALUE_MEMOP_SIZE && !str_equal(name, STR(UNKNOWN_TARGET))) {
        if (!mention(reader, name, &value, error))
            return false;
        if (kind == VALUE_VTABLE) {
            buffer_put(&reader->vtable_names, name);
            buffer_put_char(&reader->vtable_names, NAME_SEPARATOR);
        }
    }
    value_vec *values = &state->values[kind];
    if (!vec_reserve(values, 1))
        return fail_memory(error);
    value_init(&values->items[values->count++], kind, site, value, count);
    return true;
}

static bool read_value_kind(struct instr_reader *reader, struct shape *shape, struct error *error) {
    uint64_t kind, sites, entries;
    if (!take_number(reader, parse_decimal, "value kind", &kind, error))
        return false;
    if (kind >= VALUE_KINDS || shape->sites[kind])
        return malformed(reader, "value kind", "is invalid", error);
    if (!take_number(reader, parse_decimal, "number of value sites", &sites, error))
        return false;
    if (sites > MAX_SITES_PER_KIND)
        return malformed(reader, "number of value sites", "is above the limit of 65535", error);
    shape->sites[kind] = (uint16_t)sites;
    for (uint32_t site = 0; site < sites; site++) {
        if (!take_number(reader, parse_decimal, "number of values", &entries, error))
            return false;
        for (; entries; entries--)
            if (!read_value(reader, (enum value_kind)kind, site, error))
                return false;
    }
    return true;
}

// Kinds may come in any order, so their sites are numbered only once all are known.
static bool read_values(struct instr_reader *reader, struct shape *shape, struct payload *payload,
                        struct error *error) {
    struct text_state *state = reader->state;
    uint64_t kinds;
    if (!peek_line(reader) || !is_digit(state->line.data[0]) || !parse_decimal(state->line, &kinds))
        return true;
    state->has_line = false;
    if (!kinds || kinds > VALUE_KINDS)
        return malformed(reader, "number of value kinds", "is invalid", error);
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        state->values[kind].count = 0;
    for (; kinds; kinds--)
        if (!read_value_kind(reader, shape, error))
            return false;
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++) {
        VEC_FOR (value, &state->values[kind])
            value->site += (uint32_t)payload->sites;
        payload->sites += shape->sites[kind];
        if (!vec_append(&payload->values, state->values[kind].items, state->values[kind].count))
            return fail_memory(error);
    }
    return true;
}

static bool read_function(struct instr_reader *reader, struct payload *payload,
                          struct error *error) {
    struct text_state *state = reader->state;
    if (!peek_line(reader))
        return true;
    state->has_line = false;
    if (state->line.size > UINT32_MAX)
        return malformed(reader, "function name", "is too long", error);
    struct function function = {.name = state->line.data, .name_size = (uint32_t)state->line.size};
    return take_number(reader, parse_any_base, "function hash", &function.hash, error) &&
           read_counters(reader, &function.shape, payload, error) &&
           read_bitmap(reader, &function.shape, payload, error) &&
           read_values(reader, &function.shape, payload, error) &&
           (vec_push(&reader->functions, function) || fail_memory(error));
}

static bool refill(struct instr_reader *reader, struct error *error) {
    struct text_state *state = reader->state;
    if (!line_window_advance(&state->window, reader->source, error))
        return false;
    uint64_t line = lines_find_nul(&state->window.lines);
    return !line || fail_at_line(error, line, MALFORMED "the text holds a NUL byte");
}

// Reads the headers or one function. If the window ends first, it undoes that and sets `starved`.
static inline bool attempt(struct instr_reader *reader,
                           bool (*read)(struct instr_reader *, struct payload *, struct error *),
                           struct payload *payload, struct error *error) {
    struct text_state *state = reader->state;
    struct lines lines = state->window.lines;
    if (state->has_line) {
        lines.rest = (struct str){state->line.data,
                                  (size_t)(lines.rest.data - state->line.data) + lines.rest.size};
        lines.number--;
    }
    struct payload before = *payload;
    size_t functions = reader->functions.count, vtable_bytes = reader->vtable_names.size;
    state->starved = false;
    bool ok = read(reader, payload, error);
    if (!state->starved)
        return ok;
    state->window.lines = lines;
    state->has_line = false;
    payload->counts.count = before.counts.count;
    payload->pseudo_counts.count = before.pseudo_counts.count;
    payload->bitmaps.count = before.bitmaps.count;
    payload->values.count = before.values.count;
    payload->sites = before.sites;
    reader->functions.count = functions;
    reader->vtable_names.size = vtable_bytes;
    return true;
}

static bool text_open(struct instr_reader *reader, struct error *error) {
    struct text_state *state = reader->state;
    if (!line_window_open(&state->window, reader->source, error))
        return false;
    state->has_line = false;
    digest_census_free(&state->census);
    struct payload none = {0};
    do {
        if (!refill(reader, error) || !attempt(reader, read_headers, &none, error))
            return false;
    } while (state->starved);
    return true;
}

static enum read_result text_read(struct instr_reader *reader, struct batch *batch,
                                  struct payload *payload, struct error *error) {
    struct text_state *state = reader->state;
    if (state->starved && !refill(reader, error))
        return READ_FAILED;
    do {
        if (!attempt(reader, read_function, payload, error))
            return READ_FAILED;
    } while (state->has_line && reader->functions.count < BATCH_SIZE);
    *batch = (struct batch){reader->functions.items, reader->functions.count,
                            .name_hashes = NAME_HASHES_ABSENT};
    if (reader->options.bind && !(reader->traits.flags & FLAG_IR))
        VEC_FOR (function, &reader->functions)
            digest_census_add(&state->census, function);
    if (batch->count || state->starved)
        return READ_MORE;
    digest_census_end_group(&state->census, false);
    bool ok = digest_census_finish(&state->census, &reader->traits.clang) || fail_memory(error);
    return ok ? READ_END : READ_FAILED;
}

static void text_free(struct instr_reader *reader) {
    struct text_state *state = reader->state;
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        vec_free(&state->values[kind]);
    digest_census_free(&state->census);
}

const struct instr_reader_format text_format = {sizeof(struct text_state), text_open, text_read,
                                                text_free};
