// Shows an instrumentation profile as JSON or YAML. docs/json.md has the schema.
#include "instr/summary.h"
#include "instr/symbols.h"
#include "profile_keys.h"
#include "ranking.h"
#include "show.h"

enum { FLUSH_BYTES = 256 << 10 };

struct lister {
    const struct showing *showing;
    struct document *document;
    struct reader reader;
    struct symbols symbols;
    struct summary summary;
    struct ranking ranking;
};

static void put_name_of(struct lister *lister, const char *key, uint64_t hash) {
    struct str name = symbols_find(&lister->symbols, hash);
    if (name.size)
        document_text(lister->document, key, name);
    else
        document_null(lister->document, key);
}

static void put_sites(struct lister *lister, const struct record *record, enum value_kind kind) {
    static const char *const keys[VALUE_KINDS] = {"call_sites", "memop_sites", "vtable_sites"};
    struct document *document = lister->document;
    document_list(document, keys[kind]);
    struct site_walk walk = site_walk_start(record, kind);
    for (unsigned left = record->function->shape.sites[kind]; left; left--) {
        struct site site = site_walk_next(&walk);
        document_list(document, NULL);
        for (size_t i = 0; i < site.count; i++) {
            document_map(document, NULL);
            if (kind == VALUE_MEMOP_SIZE) {
                document_number(document, "size", site.values[i].value);
            } else {
                put_name_of(lister, "name", site.values[i].value);
                document_hash(document, "name_hash", site.values[i].value);
            }
            document_number(document, "count", site.values[i].count);
            document_end(document);
        }
        document_end(document);
    }
    document_end(document);
}

static void put_function(struct lister *lister, const struct record *record) {
    struct document *document = lister->document;
    const struct shape *shape = &record->function->shape;
    document_map(document, NULL);
    document_text(document, "name", function_name(record->function));
    document_hash(document, "hash", record->function->hash);
    if (shape->is_pseudo)
        document_string(document, "pseudo", record->counts[0] == PSEUDO_HOT ? "hot" : "warm");
    document_inline_list(document, "counts");
    for (size_t i = 0; i < shape->counters; i++)
        document_number(document, NULL, record->counts[i]);
    document_end(document);
    if (shape->bitmap_size) {
        document_inline_list(document, "bitmap");
        for (size_t i = 0; i < shape->bitmap_size; i++)
            document_number(document, NULL, record->bitmap[i]);
        document_end(document);
    }
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        if (shape->sites[kind])
            put_sites(lister, record, kind);
    document_end(document);
}

static void take_record(struct lister *lister, const struct record *record) {
    const struct show_settings *settings = lister->showing->settings;
    const struct function *function = record->function;
    if (!show_covers(settings, lister->reader.facts.flags & FLAG_IR, function))
        return;
    summary_add(&lister->summary, record);
    uint64_t largest = record_largest_count(record);
    if ((largest < settings->value_cutoff) != settings->only_below_cutoff ||
        (settings->only_covered && !largest))
        return;
    if (!function->shape.is_pseudo)
        ranking_offer(&lister->ranking, function_name(function), largest);
    if (!*settings->function || show_chooses(settings, function_name(function)))
        put_function(lister, record);
}

static void put_summary(struct lister *lister) {
    struct document *document = lister->document;
    struct summary *summary = &lister->summary;
    document_map(document, "summary");
    document_number(document, "functions", summary->functions);
    document_number(document, "counters", summary->counters);
    document_number(document, "total_count", summary->total);
    document_number(document, "max_count", MAX(summary->max_first_count, summary->max_other_count));
    document_number(document, "max_function_count", summary->max_first_count);
    document_number(document, "max_internal_count", summary->max_other_count);
    size_t count = lister->showing->cutoff_count;
    if (lister->showing->settings->detailed_summary) {
        struct cutoff_row *rows = summary_cut(summary, lister->showing->cutoffs, count);
        document->out->failed |= !rows;
        document_list(document, "cutoffs");
        for (size_t i = 0; rows && i < count; i++) {
            document_map(document, NULL);
            document_number(document, "cutoff", rows[i].cutoff);
            document_number(document, "min_count", rows[i].min_count);
            document_number(document, "counters", rows[i].counters);
            document_end(document);
        }
        document_end(document);
        free(rows);
    }
    document_end(document);
}

static void put_top(struct lister *lister) {
    struct document *document = lister->document;
    ranking_finish(&lister->ranking);
    document->out->failed |= lister->ranking.failed;
    document_list(document, "top");
    VEC_FOR (ranked, &lister->ranking.list) {
        document_map(document, NULL);
        document_text(document, "name", ranked->name);
        document_number(document, "max_count", ranked->count);
        document_end(document);
    }
    document_end(document);
}

static void put_traces(struct lister *lister) {
    struct document *document = lister->document;
    document_number(document, "traces_seen", lister->reader.traces.seen);
    document_list(document, "traces");
    VEC_FOR (trace, &lister->reader.traces.list) {
        document_map(document, NULL);
        document_number(document, "weight", trace->weight);
        document_list(document, "functions");
        for (size_t i = 0; i < trace->length; i++)
            put_name_of(lister, NULL, trace->name_hashes[i]);
        document_end(document);
        document_end(document);
    }
    document_end(document);
}

static void put_header(struct lister *lister) {
    static const struct {
        uint64_t flag;
        const char *name;
    } flags[] = {{FLAG_IR, "ir"},
                 {FLAG_CONTEXT_SENSITIVE, "context_sensitive"},
                 {FLAG_ENTRY_FIRST, "entry_first"},
                 {FLAG_LOOP_ENTRIES, "loop_entries"},
                 {FLAG_BYTE_COVERAGE, "single_byte_coverage"},
                 {FLAG_ENTRY_ONLY, "function_entry_only"},
                 {FLAG_TEMPORAL, "temporal"}};
    const struct input_facts *facts = &lister->reader.facts;
    struct document *document = lister->document;
    document_string(document, "path", lister->showing->path);
    document_format_and_version(document, facts->format, facts->version);
    document_inline_list(document, "flags");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (facts->flags & flags[i].flag)
            document_string(document, NULL, flags[i].name);
    document_end(document);
}

static bool list_profile(struct lister *lister, struct error *error) {
    const struct showing *showing = lister->showing;
    struct document *document = lister->document;
    struct reader_options options = {.pool = showing->pool, .skips_correlated = true};
    if (!reader_open(&lister->reader, showing->source, &options, error))
        return false;
    document_map(document, NULL);
    put_header(lister);
    document_list(document, "functions");
    struct record record;
    enum read_result result;
    while ((result = reader_next(&lister->reader, &record, error)) == READ_MORE) {
        if (record.value_count && !show_load_symbols(showing, &lister->symbols, error))
            return false;
        take_record(lister, &record);
        if (document->out->size > FLUSH_BYTES &&
            !output_flush(showing->output, document->out, error))
            return false;
    }
    if (result != READ_END ||
        (lister->reader.traces.list.count && !show_load_symbols(showing, &lister->symbols, error)))
        return false;
    document_end(document);
    put_summary(lister);
    document_binary_ids(document, lister->reader.facts.binary_ids);
    if (showing->settings->top_count)
        put_top(lister);
    if (lister->reader.facts.flags & FLAG_TEMPORAL)
        put_traces(lister);
    document_end(document);
    return true;
}

bool show_instr_document(const struct showing *showing, struct error *error) {
    struct lister lister = {showing, showing->document,
                            .ranking.limit = showing->settings->top_count};
    bool ok = list_profile(&lister, error);
    reader_free(&lister.reader);
    symbols_free(&lister.symbols);
    histogram_free(&lister.summary.histogram);
    ranking_free(&lister.ranking);
    return ok;
}
