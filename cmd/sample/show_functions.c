#include "sample/show_functions.h"

#include "formats/sample/profile.h"
#include "sample/columns.h"

enum { FLUSH_SIZE = 256 << 10 };

// An inlined call is a list, a map, a list and a map; so are a line and its targets.
_Static_assert(DOCUMENT_MAX_DEPTH >= 2 + 4 * (MAX_INLINE_DEPTH + 1), "documents are too shallow");

struct printer {
    struct buffer *out;
    struct document *document;
    node_list targets;
};

static void put_indented(struct buffer *out, size_t indent, struct str text) {
    buffer_put_repeated(out, ' ', indent);
    buffer_put(out, text);
}

static void put_place(struct buffer *out, const struct sample_node *node) {
    buffer_put_repeated(out, ' ', 4 * (size_t)node->depth - 2);
    location_put(out, node->location);
    buffer_put(out, STR(": "));
}

static void put_pair(struct buffer *out, const struct sample_node *node) {
    put_sample_name(out, node->name);
    buffer_put_char(out, ':');
    buffer_put_decimal(out, node->count);
}

// Appends the vtables at the location of `node`. `*vtable` moves on past those before it.
static void put_vtables(struct buffer *out, const struct sample_node *node,
                        const struct sample_node **vtable, const struct sample_node *end) {
    end = nodes_at(vtable, end, node->location);
    if (*vtable == end)
        return;
    put_place(out, node);
    buffer_put(out, STR("vtables: "));
    NODES_FOR (each, *vtable, end) {
        put_pair(out, each);
        buffer_put_char(out, ' ');
    }
    buffer_put_char(out, '\n');
}

static void put_lines(struct printer *printer, const struct sample_body *body) {
    struct buffer *out = printer->out;
    const struct sample_node *vtable = body->vtables;
    NODES_FOR (line, body->lines, body->callees) {
        put_place(out, line);
        buffer_put_decimal(out, line->count);
        out->failed |= !node_rank_targets(line, &printer->targets);
        if (printer->targets.count)
            buffer_put(out, STR(", calls:"));
        VEC_FOR (target, &printer->targets) {
            buffer_put_char(out, ' ');
            put_pair(out, *target);
        }
        buffer_put_char(out, '\n');
        put_vtables(out, line, &vtable, body->end);
    }
}

static void put_title(struct buffer *out, const struct sample_node *function, uint32_t lines) {
    if (function->depth)
        put_place(out, function);
    buffer_put(out, function->depth ? STR("inlined callee: ") : STR("Function: "));
    put_sample_name(out, function->name);
    buffer_put(out, STR(": "));
    if (function->name->checksum) {
        buffer_put(out, STR("CFG checksum "));
        buffer_put_decimal(out, function->name->checksum);
        buffer_put_char(out, '\n');
    }
    buffer_put_decimal(out, function->count);
    buffer_put(out, STR(", "));
    buffer_put_decimal(out, node_head(function));
    buffer_put(out, STR(", "));
    buffer_put_decimal(out, lines);
    buffer_put(out, STR(" sampled lines\n"));
}

static void put_function(struct printer *printer, const struct sample_node *function) {
    struct buffer *out = printer->out;
    struct sample_body body = node_body(function);
    size_t indent = 4 * (size_t)function->depth;
    put_title(out, function, body.line_count);
    if (body.line_count) {
        put_indented(out, indent, STR("Samples collected in the function's body {\n"));
        put_lines(printer, &body);
        put_indented(out, indent, STR("}\n"));
    } else {
        put_indented(out, indent, STR("No samples collected in the function's body\n"));
    }
    if (!body.callee_count) {
        put_indented(out, indent, STR("No inlined callsites in this function\n"));
        return;
    }
    put_indented(out, indent, STR("Samples collected in inlined callsites {\n"));
    const struct sample_node *vtable = body.vtables;
    NODES_FOR (callee, body.callees, body.vtables) {
        const struct sample_node *next = callee + callee->extent;
        put_function(printer, callee);
        if (next == body.vtables || next->location != callee->location)
            put_vtables(out, callee, &vtable, body.end);
    }
    put_indented(out, indent, STR("}\n"));
}

struct job {
    const struct sample_function *functions;
    struct sample_batches batches;
};

static bool fill_piece(void *argument, size_t batch, struct buffer *piece, struct error *error) {
    (void)error;
    const struct job *job = argument;
    struct printer printer = {.out = piece};
    BATCH_FOR (i, &job->batches, batch)
        put_function(&printer, job->functions[i].tree.nodes);
    vec_free(&printer.targets);
    return true;
}

static void describe_place(struct document *document, const struct sample_node *node) {
    document_map(document, NULL);
    document_number(document, "line", location_line(node->location));
    if (location_discriminator(node->location))
        document_number(document, "discriminator", location_discriminator(node->location));
}

static void describe_line(struct printer *printer, const struct sample_node *line) {
    struct document *document = printer->document;
    describe_place(document, line);
    document_number(document, "samples", line->count);
    printer->out->failed |= !node_rank_targets(line, &printer->targets);
    if (printer->targets.count) {
        document_list(document, "calls");
        VEC_FOR (target, &printer->targets) {
            document_map(document, NULL);
            document_text(document, "function", (*target)->name->text);
            document_number(document, "samples", (*target)->count);
            document_end(document);
        }
        document_end(document);
    }
    document_end(document);
}

static void describe_function(struct printer *printer, const struct sample_node *function) {
    struct document *document = printer->document;
    struct sample_body body = node_body(function);
    document_map(document, NULL);
    document_text(document, "name", name_leaf(function->name)->text);
    document_number(document, "total", function->count);
    if (!function->depth)
        document_number(document, "head", node_head(function));
    if (body.line_count) {
        document_list(document, "body");
        NODES_FOR (line, body.lines, body.callees)
            describe_line(printer, line);
        document_end(document);
    }
    if (body.callee_count) {
        document_list(document, "callsites");
        NODES_FOR (callee, body.callees, body.vtables) {
            describe_place(document, callee);
            document_list(document, "samples");
            describe_function(printer, callee);
            document_end(document);
            document_end(document);
        }
        document_end(document);
    }
    document_end(document);
}

bool describe_sample_functions(const struct sample_function *functions, size_t count,
                               struct document *document, const char *key, struct output *output,
                               struct error *error) {
    struct printer printer = {document->out, .document = document};
    document_list(document, key);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        describe_function(&printer, functions[i].tree.nodes);
        ok = printer.out->size < FLUSH_SIZE || output_flush(output, printer.out, error);
    }
    document_end(document);
    vec_free(&printer.targets);
    return ok;
}

bool print_sample_functions(const struct sample_function *functions, size_t count,
                            struct pool *pool, struct output *output, struct error *error) {
    struct job job = {.functions = functions};
    bool ok = (sample_batches_make(&job.batches, functions, count) || fail_memory(error)) &&
              output_write_pieces(output, pool, job.batches.count, fill_piece, &job, error);
    vec_free(&job.batches.starts);
    return ok;
}
