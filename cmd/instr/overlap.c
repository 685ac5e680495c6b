// The overlap of two instrumentation profiles, in llvm-profdata's words or as a document.
#include "formats/instr/overlap.h"
#include "base/escape.h"
#include "formats/instr/error_texts.h"
#include "formats/instr/reader.h"
#include "instr/commands.h"
#include "instr/settings.h"
#include "options/idle.h"
#include "ui/messages.h"

#include <inttypes.h>

const struct option INSTR_OVERLAP_OPTIONS[] = {
    {"cs", NULL, "Compare the context-sensitive counts",
     FLAG_IN(struct instr_settings, overlaps_context_sensitive)},
    {0},
};

static const struct {
    const char *word, *key;
} MEASURE_NAMES[MEASURES] = {
    [MEASURE_EDGES] = {"Edge", "edges"},
    [MEASURE_FIRST_VALUES + VALUE_CALL_TARGET] = {"IndirectCall", "call_targets"},
    [MEASURE_FIRST_VALUES + VALUE_MEMOP_SIZE] = {"MemOP", "memop_sizes"},
    [MEASURE_FIRST_VALUES + VALUE_VTABLE] = {"VTable", "vtables"},
};

static bool is_measured(const struct overlap_measure *measures, size_t index) {
    return index == MEASURE_EDGES || measures[index].base_sum || measures[index].test_sum;
}

static void put_measures(struct buffer *out, const struct overlap_measure *measures,
                         bool has_mismatched, bool has_unique) {
    for (size_t i = 0; i < MEASURES; i++) {
        if (!is_measured(measures, i))
            continue;
        const struct overlap_measure *measure = &measures[i];
        const char *word = MEASURE_NAMES[i].word;
        buffer_printf(out, "  %s profile overlap: %.3f%%\n", word, measure->overlap * 100);
        if (has_mismatched)
            buffer_printf(out, "  Mismatched count percentage (%s): %.3f%%\n", word,
                          measure->mismatched * 100);
        if (has_unique)
            buffer_printf(out, "  Percentage of %s profile only in test_profile: %.3f%%\n", word,
                          measure->unique * 100);
        buffer_printf(out,
                      "  %s profile base count sum: %" PRIu64 "\n"
                      "  %s profile test count sum: %" PRIu64 "\n",
                      word, measure->base_sum, word, measure->test_sum);
    }
}

static void put_function(void *argument, const struct function *function,
                         const struct overlap_measure *measures) {
    struct buffer *out = ((struct comparison *)argument)->out;
    buffer_put_text(out, "Function level:\n  Function: ");
    buffer_put_escaped(out, function_name(function));
    buffer_printf(out, " (Hash=%" PRIu64 ")\n  # of edge counters overlap: %" PRIu32 "\n",
                  function->hash, function->shape.counters);
    put_measures(out, measures, false, false);
}

static void put_program(const struct comparison *comparison, const struct overlap *overlap) {
    struct buffer *out = comparison->out;
    const struct overlap_measure *edges = &overlap->measures[MEASURE_EDGES];
    if (!edges->base_sum || !edges->test_sum) {
        out->size = 0; // this line stands alone
        overlap_put_no_counts(out, "edge",
                              edges->base_sum ? comparison->test_path : comparison->base_path);
        return;
    }
    if (overlap->of_other_pass)
        say_warning("like llvm-profdata's, these figures count in the other pass of a "
                    "context-sensitive profile and can pass 100%%: --fail-under and "
                    "--show-format=json compare one pass alone");
    overlap_put_heading(out, comparison->base_path, comparison->test_path);
    buffer_printf(out, "  # of functions overlap: %" PRIu64 "\n", overlap->shared);
    if (overlap->mismatched)
        buffer_printf(out, "  # of functions mismatch: %" PRIu64 "\n", overlap->mismatched);
    if (overlap->unique)
        buffer_printf(out, "  # of functions only in test_profile: %" PRIu64 "\n", overlap->unique);
    put_measures(out, overlap->measures, overlap->mismatched, overlap->unique);
}

static void describe_measures(struct document *document, const struct overlap_measure *measures,
                              bool is_program) {
    for (size_t i = 0; i < MEASURES; i++) {
        if (!is_measured(measures, i))
            continue;
        document_map(document, MEASURE_NAMES[i].key);
        document_real(document, "overlap_percent", measures[i].overlap * 100);
        if (is_program) {
            document_real(document, "mismatched_percent", measures[i].mismatched * 100);
            document_real(document, "only_in_test_percent", measures[i].unique * 100);
        }
        document_number(document, "base_sum", measures[i].base_sum);
        document_number(document, "test_sum", measures[i].test_sum);
        document_end(document);
    }
}

static void describe_function(void *argument, const struct function *function,
                              const struct overlap_measure *measures) {
    struct document *document = ((struct comparison *)argument)->document;
    document_map(document, NULL);
    document_text(document, "name", function_name(function));
    document_hash(document, "hash", function->hash);
    document_number(document, "counters", function->shape.counters);
    describe_measures(document, measures, false);
    document_end(document);
}

static void describe_program(const struct comparison *comparison, const struct overlap *overlap) {
    struct document *document = comparison->document;
    document_map(document, "program");
    document_number(document, "shared_functions", overlap->shared);
    document_number(document, "mismatched_functions", overlap->mismatched);
    document_number(document, "only_in_test_functions", overlap->unique);
    describe_measures(document, overlap->measures, true);
    document_end(document);
    document_real(document, "overlap_percent", comparison->percent);
}

static bool note_level(struct comparison *comparison, struct profile_file *file,
                       struct error *error) {
    struct instr_reader reader = {0};
    bool ok = instr_reader_open(&reader, file,
                                &(struct instr_reader_options){.pool = comparison->pool}, error);
    instr_settings_of(comparison->invocation)->saw_ir_level |= !!(reader.traits.flags & FLAG_IR);
    instr_reader_free(&reader);
    return ok;
}

bool instr_overlap(struct comparison *comparison, struct error *error) {
    const struct overlap_settings *settings = comparison->settings;
    struct document *document = comparison->document;
    if (!comparison->base->source.size || !comparison->test->source.size)
        return fail(error, ERROR_DAMAGED, "%s: " EMPTY_FILE,
                    comparison->base->source.size ? comparison->test_path : comparison->base_path);
    struct overlap_request request = {
        .base_path = comparison->base_path,
        .test_path = comparison->test_path,
        .base = comparison->base,
        .test = comparison->test,
        .context_sensitive = instr_settings_of(comparison->invocation)->overlaps_context_sensitive,
        .includes_other_pass = !document && settings->fail_under == 0,
        .name_part = str_from(settings->function),
        .cutoff = settings->value_cutoff,
        .on_function = document ? describe_function : put_function,
        .argument = comparison,
    };
    if (document)
        document_list(document, "functions");
    struct overlap overlap;
    if (!overlap_measure(&request, comparison->pool, &overlap, error))
        return false;
    if (request.context_sensitive && !(note_level(comparison, comparison->base, error) &&
                                       note_level(comparison, comparison->test, error)))
        return false;
    comparison->percent = overlap.measures[MEASURE_EDGES].overlap * 100;
    if (document) {
        document_end(document);
        describe_program(comparison, &overlap);
    } else {
        put_program(comparison, &overlap);
    }
    return true;
}

void instr_warn_after_overlap(const struct invocation *invocation) {
    if (!instr_settings_of(invocation)->saw_ir_level)
        options_idle(invocation, "cs", ON_FRONT_END);
}
