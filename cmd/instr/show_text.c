// Shows an instrumentation profile in llvm-profdata's words, as it streams by.
#include "base/escape.h"
#include "formats/instr/writers.h"
#include "instr/show_selection.h"
#include "instr/show_values.h"
#include "profile/build_ids.h"
#include "ui/cutoffs.h"

#include <inttypes.h>

enum { PIECE_BYTES = 1 << 20 };

struct viewer {
    const struct showing *showing;
    const struct instr_show_settings *settings;
    struct instr_reader reader;
    struct symbols symbols;
    struct standings standings;
    struct site_statistics sites[VALUE_KINDS];
    uint64_t shown;
    bool is_ir, ended;
    struct buffer out, written; // one is filled while the other is written
};

static void put_number(struct buffer *out, struct str before, uint64_t number, struct str after) {
    buffer_put(out, before);
    buffer_put_decimal(out, number);
    buffer_put(out, after);
}

static void put_heading(struct viewer *viewer, const struct function *function) {
    struct buffer *out = &viewer->out;
    buffer_put_text(out, viewer->shown++ ? "  " : "Counters:\n  ");
    buffer_put_escaped(out, function_name(function));
    buffer_put(out, STR(":\n    Hash: 0x"));
    buffer_put_hex(out, function->hash, 16);
    put_number(out, STR("\n    Counters: "), function->shape.counters, STR(""));
}

static void put_function(struct viewer *viewer, const struct record *record) {
    const struct instr_show_settings *settings = viewer->settings;
    const struct shape *shape = &record->function->shape;
    struct buffer *out = &viewer->out;
    bool shows_memops = settings->memop_sizes && shape->sites[VALUE_MEMOP_SIZE];
    put_heading(viewer, record->function);
    buffer_put_char(out, '\n');
    if (!viewer->is_ir)
        put_number(out, STR("    Function count: "), record->counts[0], STR("\n"));
    if (settings->call_targets)
        put_number(out, STR("    Indirect Call Site Count: "), shape->sites[VALUE_CALL_TARGET],
                   STR("\n"));
    if (settings->vtables)
        put_number(out, STR("    Number of instrumented vtables: "), shape->sites[VALUE_VTABLE],
                   STR("\n"));
    if (shows_memops)
        put_number(out, STR("    Number of Memory Intrinsics Calls: "),
                   shape->sites[VALUE_MEMOP_SIZE], STR("\n"));
    if (settings->counts) {
        buffer_put(out, STR("    Block counts: ["));
        for (size_t i = !viewer->is_ir; i < shape->counters; i++) {
            buffer_put_decimal(out, record->counts[i]);
            if (i + 1 < shape->counters)
                buffer_put(out, STR(", "));
        }
        buffer_put(out, STR("]\n"));
    }
    if (settings->call_targets)
        show_sites(record, VALUE_CALL_TARGET, &viewer->symbols, &viewer->sites[VALUE_CALL_TARGET],
                   out);
    if (settings->vtables)
        show_sites(record, VALUE_VTABLE, &viewer->symbols, &viewer->sites[VALUE_VTABLE], out);
    if (shows_memops)
        show_sites(record, VALUE_MEMOP_SIZE, &viewer->symbols, &viewer->sites[VALUE_MEMOP_SIZE],
                   out);
}

// Modulo 2^64, as in llvm-profdata.
static uint64_t total_of(const struct record *record) {
    uint64_t total = 0;
    for (size_t i = 0; i < record->function->shape.counters; i++)
        total += record->counts[i];
    return total;
}

static void put_listed(struct viewer *viewer, const struct record *record, struct pick pick) {
    struct str name = function_name(record->function);
    struct buffer *out = &viewer->out;
    if (viewer->settings->only_covered) {
        buffer_put_escaped(out, name);
        buffer_put_char(out, '\n');
    } else if (record->function->shape.is_pseudo) {
        put_heading(viewer, record->function);
        buffer_put_text(out, record->counts[0] == PSEUDO_HOT ? "    <PseudoHot>\n"
                                                             : "    <PseudoWarm>\n");
    } else if (pick.is_below_cutoff) {
        buffer_put_text(out, "  ");
        buffer_put_escaped(out, name);
        put_number(out, STR(": (Max = "), pick.largest, STR(""));
        put_number(out, STR(" Sum = "), total_of(record), STR(")\n"));
    } else {
        put_function(viewer, record);
    }
}

static bool load_value_names(struct viewer *viewer, const struct record *record,
                             struct error *error) {
    return !record->value_count || show_load_symbols(viewer->showing, &viewer->symbols, error);
}

static bool view_record(struct viewer *viewer, const struct record *record, struct error *error) {
    const struct instr_show_settings *settings = viewer->settings;
    if (!show_covers(viewer->showing, viewer->is_ir, record->function))
        return true;
    struct str name = function_name(record->function);
    if (settings->as_text_profile && show_chooses(viewer->showing, name)) {
        if (!load_value_names(viewer, record, error) || !instr_text_check_name(name, error))
            return false;
        instr_text_put_record(&viewer->out, record, &viewer->symbols);
        return true;
    }
    struct pick pick = show_pick(viewer->showing, record);
    standings_add(&viewer->standings, record, pick);
    if (!pick.is_listed)
        return true;
    if ((settings->call_targets || settings->vtables) && !load_value_names(viewer, record, error))
        return false;
    put_listed(viewer, record, pick);
    return true;
}

static bool format_or_write(void *argument, size_t role, struct error *error) {
    struct viewer *viewer = argument;
    if (role == 1)
        return output_flush(viewer->showing->output, &viewer->written, error);
    while (viewer->out.size < PIECE_BYTES && !viewer->out.failed) {
        struct record record;
        enum read_result result = instr_reader_next(&viewer->reader, &record, error);
        viewer->ended = result == READ_END;
        if (result != READ_MORE)
            return viewer->ended;
        if (!view_record(viewer, &record, error))
            return false;
    }
    return !viewer->out.failed || fail_memory(error);
}

static bool view_records(struct viewer *viewer, struct error *error) {
    for (;;) {
        if (!pool_run(viewer->showing->pool, viewer->written.size ? 2 : 1, format_or_write, viewer,
                      error))
            return false;
        if (viewer->ended)
            return true;
        struct buffer empty = viewer->written;
        viewer->written = viewer->out;
        viewer->out = empty;
    }
}

static void put_totals(struct viewer *viewer) {
    const struct instr_show_settings *settings = viewer->settings;
    const struct instr_summary *summary = &viewer->standings.summary;
    uint64_t below_cutoff = viewer->standings.below_cutoff;
    struct buffer *out = &viewer->out;
    uint64_t flags = viewer->reader.traits.flags;
    if (viewer->is_ir)
        buffer_printf(out,
                      "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
                      !!(flags & FLAG_ENTRY_FIRST), !!(flags & FLAG_LOOP_ENTRIES));
    else
        buffer_put_text(out, "Instrumentation level: Front-end\n");
    if (viewer->showing->settings->all_functions || *viewer->showing->settings->function)
        put_number(out, STR("Functions shown: "), viewer->shown, STR("\n"));
    put_number(out, STR("Total functions: "), summary->functions, STR("\n"));
    put_number(out, STR("Maximum function count: "), summary->max_first_count, STR("\n"));
    put_number(out, STR("Maximum internal block count: "), summary->max_other_count, STR("\n"));
    put_number(out, STR("Total number of blocks: "), summary->counters, STR("\n"));
    put_number(out, STR("Total count: "), summary->total, STR("\n"));
    if (settings->value_cutoff)
        buffer_printf(out,
                      "Number of functions with maximum count (< %" PRIu64 "): %" PRIu64 "\n"
                      "Number of functions with maximum count (>= %" PRIu64 "): %" PRIu64 "\n",
                      settings->value_cutoff, below_cutoff, settings->value_cutoff,
                      summary->functions - below_cutoff);
}

static void put_rankings(struct viewer *viewer) {
    struct standings *standings = &viewer->standings;
    struct buffer *out = &viewer->out;
    out->failed |= !standings_finish(standings, viewer->showing);
    const struct ranked *ranked = standings->ranking.list.items;
    if (viewer->showing->settings->top_count)
        put_number(out, STR("Top "), viewer->showing->settings->top_count,
                   STR(" functions with the largest internal block counts: \n"));
    for (size_t i = 0; i < standings->top_count; i++) {
        buffer_put_text(out, "  ");
        buffer_put_escaped(out, ranked[i].name);
        put_number(out, STR(", max count = "), ranked[i].count, STR("\n"));
    }
    if (viewer->showing->settings->hot_functions)
        put_number(out, STR("# Hot count threshold: "), standings->hot_threshold, STR("\n"));
    for (size_t i = 0; i < standings->hot_count; i++) {
        buffer_put_escaped(out, ranked[i].name);
        buffer_put_char(out, '\n');
    }
}

static void put_cutoffs(struct viewer *viewer) {
    const struct showing *showing = viewer->showing;
    struct instr_summary *summary = &viewer->standings.summary;
    struct cutoff_row *rows = instr_summary_cut(summary, showing->cutoffs, showing->cutoff_count);
    viewer->out.failed |= !rows;
    if (rows)
        put_cutoff_rows(rows, showing->cutoff_count, summary->counters, &viewer->out);
    free(rows);
}

static void put_traces(struct viewer *viewer) {
    const struct traces *traces = &viewer->reader.traces;
    struct buffer *out = &viewer->out;
    buffer_printf(out, "Temporal Profile Traces (samples=%zu seen=%" PRIu64 "):\n",
                  traces->list.count, traces->seen);
    VEC_FOR (trace, &traces->list) {
        buffer_printf(out, "  Temporal Profile Trace %td (weight=%" PRIu64 " count=%zu):\n",
                      trace - traces->list.items, trace->weight, trace->length);
        for (size_t i = 0; i < trace->length; i++) {
            buffer_put_text(out, "    ");
            buffer_put_escaped(out, symbols_find(&viewer->symbols, trace->name_hashes[i]));
            buffer_put_char(out, '\n');
        }
    }
}

static void put_ending(struct viewer *viewer) {
    const struct instr_show_settings *settings = viewer->settings;
    const struct input_facts *facts = &viewer->reader.facts;
    struct buffer *out = &viewer->out;
    put_totals(viewer);
    put_rankings(viewer);
    if (viewer->shown && settings->call_targets)
        show_site_statistics(&viewer->sites[VALUE_CALL_TARGET], VALUE_CALL_TARGET, out);
    if (viewer->shown && settings->vtables)
        show_site_statistics(&viewer->sites[VALUE_VTABLE], VALUE_VTABLE, out);
    if (viewer->shown && settings->memop_sizes)
        show_site_statistics(&viewer->sites[VALUE_MEMOP_SIZE], VALUE_MEMOP_SIZE, out);
    if (viewer->showing->settings->detailed_summary)
        put_cutoffs(viewer);
    if (settings->build_ids && (facts->build_ids.size || facts->format == &FORMAT_INDEXED)) {
        buffer_put_text(out, "Binary IDs: \n");
        for (struct str ids = facts->build_ids, id; build_ids_next(&ids, &id);) {
            buffer_put_hex_bytes(out, id);
            buffer_put_char(out, '\n');
        }
    }
    if (settings->version)
        put_number(out, STR("Profile version: "),
                   facts->format == &FORMAT_RAW ? viewer->reader.version_word : facts->version,
                   STR("\n"));
    if (settings->traces)
        put_traces(viewer);
}

static bool view(struct viewer *viewer, struct error *error) {
    const struct showing *showing = viewer->showing;
    const struct instr_show_settings *settings = viewer->settings;
    if (settings->traces && !show_load_symbols(showing, &viewer->symbols, error))
        return false;
    if (!show_open_reader(showing, &viewer->reader, error))
        return false;
    viewer->is_ir = viewer->reader.traits.flags & FLAG_IR;
    if (settings->only_below_cutoff && !settings->as_text_profile)
        put_number(&viewer->out, STR("The list of functions with the maximum counter less than "),
                   settings->value_cutoff, STR(":\n"));
    if (settings->as_text_profile && viewer->is_ir)
        buffer_put_text(&viewer->out, ":ir\n");
    if (!view_records(viewer, error))
        return false;
    if (!settings->as_text_profile && !settings->only_covered)
        put_ending(viewer);
    return output_flush(showing->output, &viewer->out, error);
}

bool show_as_text(const struct showing *showing, struct error *error) {
    struct viewer viewer = {showing, show_own_settings(showing),
                            .standings = STANDINGS_FOR(showing->settings)};
    bool ok = view(&viewer, error);
    instr_reader_free(&viewer.reader);
    symbols_free(&viewer.symbols);
    standings_free(&viewer.standings);
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        vec_free(&viewer.sites[kind].sites_by_size);
    buffer_free(&viewer.out);
    buffer_free(&viewer.written);
    return ok;
}
