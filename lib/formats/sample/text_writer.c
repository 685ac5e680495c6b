// Writes the text form, which text_reader.c describes.
#include "formats/sample/text_names.h"
#include "formats/sample/writers.h"

struct job {
    const struct sample_profile *profile;
    format_detector *detect;
    bool marks_flat;
    struct sample_batches batches;
};

struct printer {
    struct buffer *out;
    unsigned traits;
    node_list targets;
};

// Nearly every line is a place and a count or pair, so these make room once and store into it.
enum { PLACE_ROOM = 2 * MAX_DECIMAL_SIZE, INDENT_STEP = 16 };

// Begins a line, with room for `extra` more bytes; NULL if there is no memory.
static inline char *start_line(struct buffer *out, const struct sample_node *node, size_t extra) {
    char *at = buffer_room(out, (uint64_t)node->depth + PLACE_ROOM + extra);
    if (!at)
        return NULL;
    for (size_t done = 0; done < node->depth; done += INDENT_STEP)
        memset(at + done, ' ', INDENT_STEP);
    at = store_decimal(at + node->depth, location_line(node->location));
    if (location_discriminator(node->location)) {
        *at = '.';
        at = store_decimal(at + 1, location_discriminator(node->location));
    }
    at[0] = ':';
    at[1] = ' ';
    return at + 2;
}

static inline void end_line(struct buffer *out, char *at, uint64_t count) {
    at = store_decimal(at, count);
    *at = '\n';
    out->size = (size_t)(at + 1 - out->data);
}

static void put_place(struct buffer *out, const struct sample_node *node) {
    const char *at = start_line(out, node, 0);
    if (at)
        out->size = (size_t)(at - out->data);
}

static void put_pair(struct buffer *out, const struct sample_node *node) {
    buffer_put(out, node->name->text);
    buffer_put_char(out, ':');
    buffer_put_decimal(out, node->count);
}

static void put_line(struct printer *printer, const struct sample_node *line) {
    struct buffer *out = printer->out;
    char *at = start_line(out, line, MAX_DECIMAL_SIZE + 1);
    if (at)
        end_line(out, at, line->count);
    if (!at || line->extent == 1)
        return;
    out->size--; // the line goes on
    out->failed |= !node_rank_targets(line, &printer->targets);
    VEC_FOR (target, &printer->targets) {
        buffer_put_char(out, ' ');
        put_pair(out, *target);
    }
    buffer_put_char(out, '\n');
}

static void put_vtables(struct buffer *out, const struct sample_node *first,
                        const struct sample_node *end) {
    if (first == end)
        return;
    put_place(out, first);
    buffer_put(out, STR("vtables "));
    NODES_FOR (vtable, first, end) {
        put_pair(out, vtable);
        buffer_put_char(out, ' ');
    }
    buffer_put_char(out, '\n');
}

// Goes through a function's vtables a second time, for those at no line: they follow the calls
// that are inlined at their location.
struct leftovers {
    const struct sample_node *vtable, *line;
};

static void put_leftovers(struct buffer *out, const struct sample_body *body, struct leftovers *at,
                          uint64_t below) {
    while (at->vtable < body->end && at->vtable->location < below) {
        const struct sample_node *end = nodes_past_location(at->vtable, body->end);
        if (nodes_at(&at->line, body->callees, at->vtable->location) == at->line)
            put_vtables(out, at->vtable, end);
        at->vtable = end;
    }
}

static void put_metadata(struct buffer *out, const struct sample_node *function, struct str label,
                         uint64_t value) {
    buffer_put_repeated(out, ' ', function->depth + 1U);
    buffer_put(out, label);
    buffer_put_decimal(out, value);
    buffer_put_char(out, '\n');
}

static void put_callee_title(struct buffer *out, const struct sample_node *callee) {
    struct str name = callee->name->text;
    char *at = start_line(out, callee, name.size + MAX_DECIMAL_SIZE + 2);
    if (at) {
        memcpy(at, name.data, name.size);
        at[name.size] = ':';
        end_line(out, at + name.size + 1, callee->count);
    }
}

static void put_title(struct printer *printer, const struct sample_node *function) {
    struct buffer *out = printer->out;
    if (function->depth)
        put_place(out, function);
    if (printer->traits & TRAIT_CONTEXTS) {
        buffer_put_char(out, '[');
        name_put(out, function->name);
        buffer_put(out, STR("]:"));
        buffer_put_decimal(out, function->count);
    } else {
        put_pair(out, function);
    }
    if (!function->depth) {
        buffer_put_char(out, ':');
        buffer_put_decimal(out, node_head(function));
    }
    buffer_put_char(out, '\n');
}

static void put_function(struct printer *printer, const struct sample_node *function) {
    struct buffer *out = printer->out;
    const struct sample_node *end = function + function->extent;
    const struct sample_node *child = function + (function->depth ? 1 : 2);
    // Most profiles have no vtables, and are spared the look ahead for them.
    bool has_vtables = printer->traits & TRAIT_VTABLES;
    struct sample_body body = has_vtables ? node_body(function) : (struct sample_body){0};
    if (function->depth && !(printer->traits & TRAIT_CONTEXTS))
        put_callee_title(out, function);
    else
        put_title(printer, function);
    const struct sample_node *vtable = body.vtables;
    struct leftovers leftovers = {body.vtables, body.lines};
    for (; child < end && child->kind == NODE_LINE; child += child->extent) {
        put_line(printer, child);
        if (has_vtables) {
            const struct sample_node *past = nodes_at(&vtable, end, child->location);
            put_vtables(out, vtable, past);
        }
    }
    for (; child < end && child->kind == NODE_FUNCTION; child += child->extent) {
        if (has_vtables)
            put_leftovers(out, &body, &leftovers, child->location);
        put_function(printer, child);
    }
    if (has_vtables)
        put_leftovers(out, &body, &leftovers, UINT64_MAX);
    if (printer->traits & TRAIT_PROBES)
        put_metadata(out, function, STR("!CFGChecksum: "), function->name->checksum);
    if (function->attributes)
        put_metadata(out, function, STR("!Attributes: "), function->attributes);
}

static void put_batch(const struct job *job, size_t batch, struct buffer *piece) {
    struct printer printer = {piece, .traits = job->profile->traits};
    BATCH_FOR (i, &job->batches, batch) {
        const struct sample_node *function = job->profile->sums.functions.items[i].tree.nodes;
        put_function(&printer, function);
        if (job->marks_flat && !node_body(function).callee_count)
            buffer_put(piece, STR(" !Flat\n"));
    }
    vec_free(&printer.targets);
}

static bool is_misleading(const struct job *job, const struct buffer *start) {
    return !start->failed && job->detect(buffer_str(start)) != &FORMAT_SAMPLE_TEXT;
}

static bool fill_piece(void *argument, size_t batch, struct buffer *piece, struct error *error) {
    const struct job *job = argument;
    put_batch(job, batch, piece);
    if (batch || !is_misleading(job, piece))
        return true;
    // At the very start, a name must not pass for another format.
    buffer_clear(piece);
    buffer_put_text(piece, "# Sample profile\n");
    put_batch(job, batch, piece);
    const struct sample_name *first = job->profile->sums.functions.items->tree.nodes->name;
    return !is_misleading(job, piece) || sample_text_refuse_name(name_spell(first, piece), error);
}

bool sample_write_text(const struct sample_profile *profile, size_t count,
                       const struct sample_options *options, struct output *output,
                       struct error *error) {
    struct job job = {profile, .detect = options->detect, .marks_flat = options->splits};
    bool ok =
        sample_text_check_names(profile, count, error) &&
        (sample_batches_make(&job.batches, profile->sums.functions.items, count) ||
         fail_memory(error)) &&
        output_write_pieces(output, profile->pool, job.batches.count, fill_piece, &job, error);
    vec_free(&job.batches.starts);
    return ok;
}
