// profmerge order: an order file for the linker, from a profile's temporal traces.
#include "formats/instr/order/order.h"

#include "base/escape.h"
#include "base/text.h"
#include "formats/instr/error_texts.h"
#include "options/command.h"
#include "ui/messages.h"
#include "ui/print.h"

#include <inttypes.h>

struct order_settings {
    const char *output;
    uint64_t test_count;
    struct name_patterns patterns;
};

#define S struct order_settings
static const struct option OPTIONS[] = {
    {"output", "FILE", "Write to FILE (default: standard output)", TEXT_IN(S, output),
     .letter = 'o'},
    {"num-test-traces", "N", "Keep the last N traces aside, and rate the order by them",
     NUMBER_IN(S, test_count)},
    {"function", "REGEX", "Order only the functions whose names match",
     TEXT_IN(S, patterns.include)},
    {"no-function", "REGEX", "Leave out the functions whose names match",
     TEXT_IN(S, patterns.exclude)},
    {0},
};
#undef S

struct job {
    const struct order_settings *settings;
    const char *path;
    struct pool *pool;
    struct name_filter filter;
    struct profile_file file;
    struct symbols symbols;
    struct instr_reader reader;
    struct order order;
};

static bool read_profile(struct job *job, struct error *error) {
    struct instr_reader_options options = {.pool = job->pool};
    if (!profile_file_open(&job->file, job->path, 0, error))
        return false;
    if (!job->file.source.size)
        return fail(error, ERROR_DAMAGED, EMPTY_FILE);
    return instr_reader_open(&job->reader, &job->file, &options, error) &&
           symbols_read(&job->symbols, &job->reader, error);
}

// A local function's name is FILE;SYMBOL, and the linker knows only the symbol.
static void put_name(struct buffer *out, struct str name) {
    struct str symbol = name, file = text_split(&symbol, ';');
    if (symbol.size && file.size) {
        buffer_put_text(out, "# ");
        buffer_put_escaped(out, file);
        buffer_put_char(out, '\n');
    }
    buffer_put_escaped(out, symbol.size ? symbol : name);
    buffer_put_char(out, '\n');
}

static int print_order(const struct order *order, const struct order_settings *settings) {
    struct buffer out = {0};
    buffer_printf(&out, "# Ordered %zu functions\n", order->names.count);
    if (settings->test_count)
        buffer_printf(&out, "# Total area under the page fault curve: %e\n",
                      (double)order->fault_area);
    buffer_put_text(&out, "# Warning: Mach-O may prefix symbols with \"_\" depending on the "
                          "linkage and this output does not take that into account. Some "
                          "post-processing may be required before passing to the linker via "
                          "-order_file.\n");
    VEC_FOR (name, &order->names)
        put_name(&out, *name);
    return print_all(settings->output, &out);
}

static int order_profile(struct job *job) {
    struct error error;
    if (!read_profile(job, &error))
        return say_input_failure(job->path, &error);
    const struct traces *traces = &job->reader.traces;
    uint64_t test_count = job->settings->test_count;
    if (test_count && test_count >= traces->list.count) {
        say_error("--num-test-traces must be smaller than the total number of traces: "
                  "expected: < %zu, actual: %" PRIu64,
                  traces->list.count, test_count);
        return EXIT_FAILURE;
    }
    if (!traces->list.count)
        say_warning("%s: no temporal traces, so the order is empty: compile with "
                    "-fprofile-generate -mllvm -pgo-temporal-instrumentation",
                    job->path);
    struct order_request request = {traces, (size_t)test_count, &job->symbols, &job->filter};
    if (!order_compute(&job->order, &request, job->pool, &error))
        return say_input_failure(job->path, &error);
    return print_order(&job->order, job->settings);
}

static int run(void *settings, const struct invocation *invocation) {
    if (invocation->operands.count != 1) {
        say_error("order takes one profile, but got %zu", invocation->operands.count);
        return EXIT_FAILURE;
    }
    struct job job = {settings, .path = invocation->operands.items[0]};
    struct error error;
    if (!output_spares_inputs(job.settings->output, invocation->operands.items,
                              invocation->operands.count, &error) ||
        !name_filter_init(&job.filter, &job.settings->patterns, &error))
        return say_failure(&error);
    job.pool = pool_create(pool_available_threads()); // without one, this thread does it all
    int status = order_profile(&job);
    order_free(&job.order);
    instr_reader_free(&job.reader);
    symbols_free(&job.symbols);
    source_free(&job.file.source);
    pool_destroy(job.pool);
    name_filter_deinit(&job.filter);
    return status;
}

const struct command order_command = {
    .name = "order",
    .operands = "FILE",
    .summary = "Write an order file for the linker from temporal traces",
    .groups = (const struct option_group[]){{"Options", OPTIONS, 0}, {0}},
    .defaults = &(const struct order_settings){.output = "-"},
    .settings_size = sizeof(struct order_settings),
    .run = run,
};
