#include "formats/sample/encoder.h"

#include "base/name_sort.h"
#include "formats/sample/usage.h"
#include "io/output.h"

// A function has a location, a name, a total and three lengths; no node has more.
enum { MOST_BYTES_PER_NODE = 48 };

#define NOT_ENCODED UINT64_MAX

static int compare_names(const void *a, const void *b) {
    return name_compare(*(const struct sample_name *const *)a,
                        *(const struct sample_name *const *)b);
}

// Mangled names share long prefixes, which name_sort passes over and qsort does not.
static bool sort_symbols(name_list *symbols, const struct name_pool *names, struct pool *pool) {
    if (names->has_md5) {
        vec_sort(symbols, compare_names);
        return true;
    }
    size_t count = symbols->count;
    struct sort_item *items = array_allocate(count, sizeof *items);
    const struct sample_name **sorted = array_allocate(count, sizeof *sorted);
    struct error error;
    bool ok = items && sorted;
    for (size_t i = 0; ok && i < count; i++) {
        struct str text = symbols->items[i]->text;
        items[i] = (struct sort_item){text.data, (uint32_t)MIN(text.size, UINT32_MAX), (uint32_t)i};
    }
    ok = ok && name_sort(items, count, pool, &error);
    for (size_t i = 0; ok && i < count; i++)
        sorted[i] = symbols->items[items[i].id];
    if (ok && count)
        memcpy(symbols->items, sorted, count * sizeof *sorted);
    free(items);
    free(sorted);
    return ok;
}

static void number_table(const name_list *table, uint32_t *indexes) {
    for (size_t i = 0; i < table->count; i++)
        indexes[table->items[i]->id] = (uint32_t)i;
}

static bool make_tables(struct encoder *encoder) {
    const struct sample_profile *profile = encoder->profile;
    for (size_t i = 0; profile->traits & TRAIT_CONTEXTS && i < encoder->count; i++)
        if (!vec_push(&encoder->contexts, encoder->functions[i].name))
            return false;
    vec_sort(&encoder->contexts, compare_names);
    if (!names_in_use(encoder->functions, encoder->count, encoder->with_vtables, profile->names,
                      profile->pool, &encoder->symbols) ||
        !sort_symbols(&encoder->symbols, profile->names, profile->pool))
        return false;
    encoder->indexes = array_allocate(profile->names->count, sizeof *encoder->indexes);
    encoder->offsets = array_allocate(MAX(encoder->symbols.count, encoder->contexts.count),
                                      sizeof *encoder->offsets);
    if (!encoder->indexes || !encoder->offsets)
        return false;
    number_table(&encoder->symbols, encoder->indexes);
    number_table(&encoder->contexts, encoder->indexes);
    return true;
}

// The summary may add names, so the tables wait for it.
bool encoder_init(struct encoder *encoder, const struct sample_profile *profile, size_t count,
                  bool with_vtables) {
    *encoder = (struct encoder){profile, profile->sums.functions.items, count,
                                .with_vtables = with_vtables};
    return sample_summarize(encoder->functions, count, DEFAULT_CUTOFFS, DEFAULT_CUTOFF_COUNT,
                            profile->names, profile->pool, &encoder->summary) &&
           make_tables(encoder);
}

void encoder_deinit(struct encoder *encoder) {
    vec_free(&encoder->summary.rows);
    vec_free(&encoder->symbols);
    vec_free(&encoder->contexts);
    free(encoder->indexes);
    free(encoder->offsets);
}

void encode_start(uint64_t magic, struct buffer *out) {
    buffer_put_uleb128(out, magic);
    buffer_put_uleb128(out, SAMPLE_VERSION);
}

void encode_summary(const struct encoder *encoder, struct buffer *out) {
    const struct sample_summary *summary = &encoder->summary;
    uint64_t fields[] = {summary->total, summary->max_count, summary->max_head,
                         summary->lines, summary->functions, summary->rows.count};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_put_uleb128(out, fields[i]);
    VEC_FOR (row, &summary->rows) {
        buffer_put_uleb128(out, row->cutoff);
        buffer_put_uleb128(out, row->min_count);
        buffer_put_uleb128(out, row->counters);
    }
}

void encode_names(const struct encoder *encoder, bool as_md5, struct buffer *out) {
    buffer_put_uleb128(out, encoder->symbols.count);
    VEC_FOR (name, &encoder->symbols) {
        if (as_md5)
            buffer_put_le64(out, (*name)->md5);
        else
            buffer_put(out, (struct str){(*name)->text.data, (*name)->text.size + 1});
    }
}

static void put_location(struct buffer *out, uint64_t location) {
    buffer_put_uleb128(out, location_line(location));
    buffer_put_uleb128(out, location_discriminator(location));
}

void encode_contexts(const struct encoder *encoder, struct buffer *out) {
    buffer_put_uleb128(out, encoder->contexts.count);
    VEC_FOR (context, &encoder->contexts) {
        buffer_put_uleb128(out, (*context)->frame_count);
        for (size_t i = 0; i < (*context)->frame_count; i++) {
            buffer_put_uleb128(out, encoder->indexes[(*context)->frames[i].function->id]);
            put_location(out, (*context)->frames[i].location);
        }
    }
}

// Bodies are nearly all of a profile, so they are stored into room that was made beforehand. The
// stores return the address after what they wrote.
struct body_writer {
    const uint32_t *indexes;
    bool with_vtables, failed;
    node_list targets;
};

static inline char *store_location(char *at, uint64_t location) {
    return store_uleb128(store_uleb128(at, location_line(location)),
                         location_discriminator(location));
}

static inline char *store_pair(char *at, const struct body_writer *writer,
                               const struct sample_node *node) {
    return store_uleb128(store_uleb128(at, writer->indexes[node->name->id]), node->count);
}

static char *store_vtables(char *at, const struct body_writer *writer,
                           const struct sample_body *body) {
    size_t locations = 0;
    for (const struct sample_node *first = body->vtables; first < body->end; locations++)
        first = nodes_past_location(first, body->end);
    at = store_uleb128(at, locations);
    for (const struct sample_node *vtable = body->vtables; vtable < body->end;) {
        const struct sample_node *end = nodes_past_location(vtable, body->end);
        at = store_uleb128(store_location(at, vtable->location), (size_t)(end - vtable));
        for (; vtable < end; vtable++)
            at = store_pair(at, writer, vtable);
    }
    return at;
}

static char *store_function(char *at, struct body_writer *writer,
                            const struct sample_node *function) {
    struct sample_body body = node_body(function);
    at = store_uleb128(store_pair(at, writer, function), body.line_count);
    NODES_FOR (line, body.lines, body.callees) {
        at = store_uleb128(store_location(at, line->location), line->count);
        at = store_uleb128(at, line->extent - 1);
        if (line->extent == 1)
            continue;
        writer->failed |= !node_rank_targets(line, &writer->targets);
        VEC_FOR (target, &writer->targets)
            at = store_pair(at, writer, *target);
    }
    at = store_uleb128(at, body.callee_count);
    NODES_FOR (callee, body.callees, body.vtables)
        at = store_function(store_location(at, callee->location), writer, callee);
    return writer->with_vtables ? store_vtables(at, writer, &body) : at;
}

static bool is_chosen(const struct sample_function *function, enum function_choice choice) {
    return choice == ALL_FUNCTIONS ||
           !node_body(function->tree.nodes).callee_count == (choice == WITHOUT_CALLEES);
}

static uint64_t *offset_of(const struct encoder *encoder, const struct sample_name *name) {
    return &encoder->offsets[encoder->indexes[name->id]];
}

struct job {
    const struct encoder *encoder;
    enum function_choice choice;
    struct sample_batches batches;
};

// Leaves the size of each function in place of its offset.
static bool fill_piece(void *argument, size_t batch, struct buffer *piece, struct error *error) {
    const struct job *job = argument;
    const struct encoder *encoder = job->encoder;
    struct body_writer writer = {encoder->indexes, .with_vtables = encoder->with_vtables};
    BATCH_FOR (i, &job->batches, batch) {
        const struct sample_function *function = &encoder->functions[i];
        const struct sample_node *root = function->tree.nodes;
        *offset_of(encoder, function->name) = NOT_ENCODED;
        char *room = is_chosen(function, job->choice)
                         ? buffer_room(piece, (uint64_t)root->extent * MOST_BYTES_PER_NODE)
                         : NULL;
        if (room) {
            char *end = store_function(store_uleb128(room, node_head(root)), &writer, root);
            *offset_of(encoder, function->name) = (size_t)(end - room);
            piece->size += (size_t)(end - room);
        }
    }
    vec_free(&writer.targets);
    return !writer.failed || fail_memory(error);
}

void encode_functions(const struct encoder *encoder, enum function_choice choice,
                      struct buffer *out) {
    struct job job = {encoder, .choice = choice};
    struct output output;
    struct error error;
    output_open_memory(&output, out);
    out->failed |= !sample_batches_make(&job.batches, encoder->functions, encoder->count) ||
                   !output_write_pieces(&output, encoder->profile->pool, job.batches.count,
                                        fill_piece, &job, &error);
    output_close(&output);
    vec_free(&job.batches.starts);
    for (uint64_t i = 0, start = 0; i < encoder->count; i++) {
        uint64_t *offset = offset_of(encoder, encoder->functions[i].name);
        uint64_t size = out->failed ? NOT_ENCODED : *offset;
        *offset = size == NOT_ENCODED ? NOT_ENCODED : start;
        start += size == NOT_ENCODED ? 0 : size;
    }
}

// Contexts are listed in their own order, so that a compiler finds callees next to their caller.
void encode_offsets(const struct encoder *encoder, struct buffer *out) {
    size_t count = 0;
    for (size_t i = 0; i < encoder->count; i++)
        count += *offset_of(encoder, encoder->functions[i].name) != NOT_ENCODED;
    buffer_put_uleb128(out, count);
    for (size_t i = 0; i < encoder->count; i++) {
        const struct sample_name *name =
            encoder->contexts.count ? encoder->contexts.items[i] : encoder->functions[i].name;
        if (*offset_of(encoder, name) != NOT_ENCODED) {
            buffer_put_uleb128(out, encoder->indexes[name->id]);
            buffer_put_uleb128(out, *offset_of(encoder, name));
        }
    }
}

static void put_facts(const struct encoder *encoder, const struct sample_node *function,
                      uint64_t flags, struct buffer *out) {
    buffer_put_uleb128(out, encoder->indexes[function->name->id]);
    if (flags & METADATA_PROBES)
        buffer_put_uleb128(out, function->name->checksum);
    if (flags & METADATA_ATTRIBUTES)
        buffer_put_uleb128(out, function->attributes);
    if (function->name->frame_count)
        return;
    struct sample_body body = node_body(function);
    buffer_put_uleb128(out, body.callee_count);
    NODES_FOR (callee, body.callees, body.vtables) {
        put_location(out, callee->location);
        put_facts(encoder, callee, flags, out);
    }
}

void encode_metadata(const struct encoder *encoder, uint64_t flags, struct buffer *out) {
    for (size_t i = 0; flags && i < encoder->count; i++)
        put_facts(encoder, encoder->functions[i].tree.nodes, flags, out);
}

void encode_symbols(const struct strset *symbols, struct buffer *out) {
    struct str *sorted = strset_sorted(symbols);
    out->failed |= !sorted;
    for (size_t i = 0; sorted && i < symbols->strings.count; i++)
        buffer_put(out, (struct str){sorted[i].data, sorted[i].size + 1});
    free(sorted);
}
