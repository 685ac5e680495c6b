// profmerge diff
#include "analysis/diff.h"

#include "analysis/load_totals.h"
#include "base/escape.h"
#include "options/command.h"
#include "ui/document.h"
#include "ui/messages.h"
#include "ui/print.h"

// As diff(1) has them.
enum { SAME, DIFFERENT, TROUBLE };

struct diff_settings {
    const char *output;
    enum show_format format;
    uint64_t moves;
};

#define S struct diff_settings
static const struct option OPTIONS[] = {
    {"output", "FILE", "Write to FILE (default: standard output)", TEXT_IN(S, output),
     .letter = 'o'},
    {"show-format", "text|json|yaml", "The form of the output", CHOICE_IN(S, format)},
    {"topn", "N", "List the N largest moves in share of the total count (default: 10)",
     NUMBER_IN(S, moves)},
    {0},
};
#undef S

#define CHANGE_LABELS(constant, key, title) {key, title},
static const struct { const char *key, *title; } LABELS[CHANGE_KINDS] = {CHANGES(CHANGE_LABELS)};

struct sides {
    const char *const *paths;
    struct loaded_totals loaded[2];
};

static void put_sparse_notes(const struct sides *sides, const struct diff *diff,
                             struct buffer *out) {
    for (int side = 0; side < 2; side++) {
        if (!diff->lacked[side] || !sides->loaded[side].totals.may_be_sparse)
            continue;
        buffer_put_escaped(out, str_from(sides->paths[side]));
        buffer_put_text(out, " may be sparse: a function that it lacks is taken not to have run\n");
    }
}

static void put_text(const struct sides *sides, const struct diff *diff, struct buffer *out) {
    if (diff_is_empty(diff))
        return;
    buffer_printf(out, "%zu functions before, %zu after; %zu of those in both differ\n",
                  sides->loaded[0].totals.functions.count, sides->loaded[1].totals.functions.count,
                  diff->changed);
    if (diff->kinds_differ)
        buffer_put_text(out, "The kinds of profile differ\n");
    if (diff->rest_differs)
        buffer_put_text(out, "The temporal traces or symbol lists differ\n");
    put_sparse_notes(sides, diff, out);
    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        if (diff->changes[change].count)
            buffer_printf(out, "%s (%zu):\n", LABELS[change].title, diff->changes[change].count);
        VEC_FOR (pairing, &diff->changes[change]) {
            buffer_put_text(out, "  ");
            buffer_put_escaped(out, pairing_name(pairing));
            buffer_put_char(out, '\n');
        }
    }
    if (diff->moves.count)
        buffer_put_text(out, "Largest moves in share of the total count:\n");
    VEC_FOR (move, &diff->moves) {
        buffer_printf(out, "  %+8.3f  %7.3f%% -> %7.3f%%  ", move->share_after - move->share_before,
                      move->share_before, move->share_after);
        buffer_put_escaped(out, pairing_name(move));
        buffer_put_char(out, '\n');
    }
}

static void put_side(struct document *document, const char *key,
                     const struct function_totals *totals, const struct function_total *function,
                     double share) {
    if (!function) {
        document_null(document, key);
        return;
    }
    document_map(document, key);
    document_inline_list(document, "hashes");
    for (size_t i = 0; i < function->hash_count; i++)
        document_hash(document, NULL, totals->hashes.items[function->first_hash + i]);
    document_end(document);
    document_number(document, "total_count", function->total);
    document_real(document, "percent", share);
    document_end(document);
}

static void put_pairings(struct document *document, const char *key, const struct sides *sides,
                         const pairing_vec *pairings) {
    document_list(document, key);
    VEC_FOR (pairing, pairings) {
        document_map(document, NULL);
        document_text(document, "name", pairing_name(pairing));
        put_side(document, "before", &sides->loaded[0].totals, pairing->before,
                 pairing->share_before);
        put_side(document, "after", &sides->loaded[1].totals, pairing->after, pairing->share_after);
        document_end(document);
    }
    document_end(document);
}

static void put_document(const struct sides *sides, const struct diff *diff,
                         enum show_format format, struct buffer *out) {
    struct document document;
    document_open(&document, format, out);
    document_map(&document, NULL);
    document_string(&document, "before", sides->paths[0]);
    document_string(&document, "after", sides->paths[1]);
    document_flag(&document, "same", diff_is_empty(diff));
    document_flag(&document, "kinds_differ", diff->kinds_differ);
    document_flag(&document, "traces_or_symbols_differ", diff->rest_differs);
    document_flag(&document, "before_may_be_sparse", sides->loaded[0].totals.may_be_sparse);
    document_flag(&document, "after_may_be_sparse", sides->loaded[1].totals.may_be_sparse);
    document_number(&document, "changed_functions", diff->changed);
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        put_pairings(&document, LABELS[change].key, sides, &diff->changes[change]);
    put_pairings(&document, "moves", sides, &diff->moves);
    document_close(&document);
}

static bool load_side(void *argument, size_t side, struct error *error) {
    struct sides *sides = argument;
    return load_totals(&sides->loaded[side], sides->paths[side], error);
}

static bool load_sides(struct sides *sides, struct error *error) {
    if (strcmp(sides->paths[0], "-") == 0 && strcmp(sides->paths[1], "-") == 0)
        return fail(error, ERROR_USAGE, "standard input can be only one of the two profiles");
    struct pool *pool = pool_create(MIN(pool_available_threads(), 2));
    bool ok = pool_run(pool, 2, load_side, sides, error);
    pool_destroy(pool);
    if (!ok || !sides->loaded[0].totals.functions.count || !sides->loaded[1].totals.functions.count)
        return ok;
    const struct family *before = merger_family(sides->loaded[0].merger),
                        *after = merger_family(sides->loaded[1].merger);
    return before == after ||
           fail(error, ERROR_USAGE, "cannot compare the %s profile %s with the %s profile %s",
                before->name, sides->paths[0], after->name, sides->paths[1]);
}

static int run(void *argument, const struct invocation *invocation) {
    const struct diff_settings *settings = argument;
    if (invocation->operands.count != 2) {
        say_error("diff takes two profiles. See %s diff -help", invocation->program);
        return TROUBLE;
    }
    struct sides sides = {.paths = invocation->operands.items};
    struct diff diff = {0};
    struct error error;
    int status = TROUBLE;
    if (output_spares_inputs(settings->output, invocation->operands.items,
                             invocation->operands.count, &error) &&
        load_sides(&sides, &error) &&
        diff_make(&diff, &sides.loaded[0].totals, &sides.loaded[1].totals,
                  (size_t)MIN(settings->moves, SIZE_MAX), &error)) {
        struct buffer text = {0};
        if (settings->format == SHOW_TEXT)
            put_text(&sides, &diff, &text);
        else
            put_document(&sides, &diff, settings->format, &text);
        if (print_all(settings->output, &text) == EXIT_SUCCESS)
            status = diff_is_empty(&diff) ? SAME : DIFFERENT;
    } else {
        say_failure(&error);
    }
    diff_free(&diff);
    for (int side = 0; side < 2; side++)
        loaded_totals_free(&sides.loaded[side]);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "Compare the content of two profiles: status 0 if the same, 1 if not, 2 on trouble",
    .groups = (const struct option_group[]){{"Options", OPTIONS, 0}, {0}},
    .defaults = &(const struct diff_settings){.output = "-", .moves = 10},
    .settings_size = sizeof(struct diff_settings),
    .run = run,
    .trouble_status = TROUBLE,
};
