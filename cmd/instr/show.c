// `show` for instrumentation profiles: its options, and the choice of a form.
#include "formats/instr/error_texts.h"
#include "instr/commands.h"
#include "instr/show_selection.h"

#define S struct instr_settings
const struct option INSTR_SHOW_OPTIONS[] = {
    {"counts", NULL, "Show the counters of the functions shown", FLAG_IN(S, show.counts)},
    {"ic-targets", NULL, "Show their indirect call targets", FLAG_IN(S, show.call_targets)},
    {"memop-sizes", NULL, "Show the sizes of their memory operations",
     FLAG_IN(S, show.memop_sizes)},
    {"show-vtables", NULL, "Show their vtables", FLAG_IN(S, show.vtables)},
    {"text", NULL, "Show them in the text profile format", FLAG_IN(S, show.as_text_profile)},
    {"showcs", NULL, "Show context-sensitive records in place of the others",
     FLAG_IN(S, show.context_sensitive)},
    {"covered", NULL, "List only the names of the functions that ran",
     FLAG_IN(S, show.only_covered)},
    {"value-cutoff", "N", "Pass over functions whose largest count is below N",
     NUMBER_IN(S, show.value_cutoff)},
    {"list-below-cutoff", NULL, "List just those functions", FLAG_IN(S, show.only_below_cutoff)},
    {"binary-ids", NULL, "Show the build ids of the profiled binaries", FLAG_IN(S, show.build_ids)},
    {"profile-version", NULL, "Show the format version", FLAG_IN(S, show.version)},
    {"temporal-profile-traces", NULL, "Show the temporal traces", FLAG_IN(S, show.traces)},
    {"debug-info", "FILE", "Show the functions that FILE's debug info describes",
     TEXT_IN(S, show.debug_info)},
    {"max-debug-info-correlation-warnings", "N",
     "Print at most N warnings about that debug info (default: 5; 0: all)",
     NUMBER_IN(S, options.max_correlation_warnings)},
    {"memory", NULL, "MemProf profiles cannot be read", REFUSED},
    {"profiled-binary", NULL, "it is for MemProf profiles, which cannot be read", REFUSED},
    {0},
};
#undef S

bool instr_show(const struct showing *showing, struct error *error) {
    if (!showing->file->source.size)
        return fail(error, ERROR_DAMAGED, EMPTY_FILE);
    return (showing->document ? show_as_document : show_as_text)(showing, error);
}

static bool add_records(const struct showing *showing, struct instr_reader *reader,
                        struct chart *chart, struct error *error) {
    chart->is_grouped = reader->facts.format == &FORMAT_INDEXED;
    struct record record;
    enum read_result result;
    while ((result = instr_reader_next(reader, &record, error)) == READ_MORE) {
        const struct function *function = record.function;
        if (!show_covers(showing, reader->traits.flags & FLAG_IR, function))
            continue;
        uint64_t total = 0;
        for (size_t i = 0; !function->shape.is_pseudo && i < function->shape.counters; i++)
            total = saturating_add(total, record.counts[i]);
        if (!chart_add(chart, function_name(function), total,
                       show_pick(showing, &record).is_listed))
            return fail_memory(error);
    }
    return result == READ_END;
}

bool instr_chart(const struct showing *showing, struct chart *chart, struct error *error) {
    struct instr_reader reader = {0};
    bool ok =
        show_open_reader(showing, &reader, error) && add_records(showing, &reader, chart, error);
    instr_reader_free(&reader);
    return ok;
}
