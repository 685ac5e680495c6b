// Shows an instrumentation profile as JSON or YAML. docs/json.md has the schema.
#include "formats/instr/symbols.h"
#include "instr/show_selection.h"
#include "ui/cutoffs.h"
#include "ui/profile_keys.h"

enum { FLUSH_BYTES = 256 << 10 };

struct lister {
    const struct showing *showing;
    struct document *document;
    struct instr_reader reader;
    struct symbols symbols;
    struct standings standings;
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
    const struct function *function = record->function;
    if (!show_covers(lister->showing, lister->reader.traits.flags & FLAG_IR, function))
        return;
    struct pick pick = show_pick(lister->showing, record);
    standings_add(&lister->standings, record, pick);
    if (pick.is_listed)
        put_function(lister, record);
}

static void put_summary(struct lister *lister) {
    struct document *document = lister->document;
    struct instr_summary *summary = &lister->standings.summary;
    document_map(document, "summary");
    document_number(document, "functions", summary->functions);
    document_number(document, "counters", summary->counters);
    document_number(document, "total_count", summary->total);
    document_number(document, "max_count", MAX(summary->max_first_count, summary->max_other_count));
    document_number(document, "max_function_count", summary->max_first_count);
    document_number(document, "max_internal_count", summary->max_other_count);
    if (show_own_settings(lister->showing)->value_cutoff)
        document_number(document, "below_cutoff", lister->standings.below_cutoff);
    size_t count = lister->showing->cutoff_count;
    if (lister->showing->settings->detailed_summary) {
        struct cutoff_row *rows = instr_summary_cut(summary, lister->showing->cutoffs, count);
        document->out->failed |= !rows;
        describe_cutoffs(document, rows, rows ? count : 0);
        free(rows);
    }
    document_end(document);
}

static void put_ranked(struct lister *lister, const char *key, size_t count) {
    struct document *document = lister->document;
    const struct ranked *ranked = lister->standings.ranking.list.items;
    document_list(document, key);
    for (size_t i = 0; i < count; i++) {
        document_map(document, NULL);
        document_text(document, "name", ranked[i].name);
        document_number(document, "max_count", ranked[i].count);
        document_end(document);
    }
    document_end(document);
}

static void put_rankings(struct lister *lister) {
    const struct show_settings *settings = lister->showing->settings;
    struct standings *standings = &lister->standings;
    lister->document->out->failed |= !standings_finish(standings, lister->showing);
    if (settings->top_count)
        put_ranked(lister, "top", standings->top_count);
    if (settings->hot_functions) {
        document_number(lister->document, "hot_threshold", standings->hot_threshold);
        put_ranked(lister, "hot", standings->hot_count);
    }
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
        if (lister->reader.traits.flags & flags[i].flag)
            document_string(document, NULL, flags[i].name);
    document_end(document);
}

static bool list_profile(struct lister *lister, struct error *error) {
    const struct showing *showing = lister->showing;
    struct document *document = lister->document;
    if (!show_open_reader(showing, &lister->reader, error))
        return false;
    document_map(document, NULL);
    put_header(lister);
    document_list(document, "functions");
    struct record record;
    enum read_result result;
    while ((result = instr_reader_next(&lister->reader, &record, error)) == READ_MORE) {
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
    document_build_ids(document, lister->reader.facts.build_ids);
    put_rankings(lister);
    if (lister->reader.traits.flags & FLAG_TEMPORAL)
        put_traces(lister);
    document_end(document);
    return true;
}

bool show_as_document(const struct showing *showing, struct error *error) {
    struct lister lister = {showing, showing->document,
                            .standings = STANDINGS_FOR(showing->settings)};
    bool ok = list_profile(&lister, error);
    instr_reader_free(&lister.reader);
    symbols_free(&lister.symbols);
    standings_free(&lister.standings);
    return ok;
}
