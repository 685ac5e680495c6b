// Shows the functions that a binary's debug info describes.
#include "base/escape.h"
#include "instr/commands.h"
#include "instr/settings.h"
#include "object/correlator.h"
#include "options/idle.h"
#include "ui/document.h"
#include "ui/messages.h"

#include <inttypes.h>
#include <stdio.h>

static void put_hex(struct document *document, const char *key, uint64_t number) {
    char text[sizeof "0x" + 16];
    snprintf(text, sizeof text, "0x%" PRIX64, number);
    document_literal(document, key, text);
}

static void put_probes(const struct object_file *object, struct buffer *out) {
    struct document document;
    document_open(&document, SHOW_YAML, out);
    document_map(&document, NULL);
    document_list(&document, "Probes");
    VEC_FOR (probe, &object->probes) {
        document_map(&document, NULL);
        document_text(&document, "Function Name", probe->name);
        if (probe->linkage_name)
            document_string(&document, "Linkage Name", probe->linkage_name);
        put_hex(&document, "CFG Hash", probe->hash);
        put_hex(&document, "Counter Offset", probe->counters_address - object->counters.address);
        document_number(&document, "Num Counters", probe->counters);
        if (probe->file)
            document_string(&document, "File", probe->file);
        if (probe->line)
            document_number(&document, "Line", probe->line);
        document_end(&document);
    }
    document_close(&document);
}

// A function is described once for each object file that defined it, and counted once.
static void put_summary(const struct show_settings *settings, const struct object_file *object,
                        struct buffer *out) {
    struct strset names = {0}, addresses = {0};
    VEC_FOR (probe, &object->probes) {
        struct str address = {(const char *)&probe->counters_address,
                              sizeof probe->counters_address};
        out->failed |=
            !strset_add(&names, probe->name, NULL) || !strset_add(&addresses, address, NULL);
    }
    struct str *sorted = strset_sorted(&names);
    out->failed |= !sorted;
    for (size_t i = 0; sorted && settings->symbol_list && i < names.strings.count; i++) {
        buffer_put_escaped(out, sorted[i]);
        buffer_put_char(out, '\n');
    }
    if (settings->detailed_summary)
        buffer_printf(out, "Counters section size: 0x%" PRIx64 " bytes\n", object->counters.size);
    buffer_printf(out, "Found %zu functions\n", addresses.strings.count);
    free(sorted);
    strset_free(&names);
    strset_free(&addresses);
}

static void warn_of_idle_options(const struct show_settings *settings,
                                 const struct invocation *invocation) {
    VEC_FOR (path, &invocation->operands)
        say_warning("%s is not read: --debug-info shows the binary alone", *path);
    options_heed(invocation, "debug-info max-debug-info-correlation-warnings output show-format "
                             "instr show-prof-sym-list");
    // YAML lists every function, but has no summary.
    options_heed(invocation, settings->format == SHOW_TEXT ? "detailed-summary" : "all-functions");
    options_idle_rest(invocation, "with --debug-info");
}

bool instr_show_debug_info(const struct showing *showing, struct error *error) {
    const struct show_settings *settings = showing->settings;
    warn_of_idle_options(settings, showing->invocation);
    if (settings->format == SHOW_JSON)
        return fail(error, ERROR_USAGE, "JSON output is not supported for debug info correlation");
    struct object_file object = {.wants_declarations = settings->format == SHOW_YAML};
    struct buffer out = {0};
    struct diagnostics diagnostics = {0};
    bool ok = object_load(&object, showing->path, CORRELATE_DEBUG_INFO, error);
    object_complain(&object,
                    instr_settings_of(showing->invocation)->options.max_correlation_warnings,
                    &diagnostics);
    say_diagnostics(&diagnostics);
    if (ok && settings->format == SHOW_YAML)
        put_probes(&object, &out);
    else if (ok)
        put_summary(settings, &object, &out);
    ok = ok && output_flush(showing->output, &out, error);
    diagnostics_free(&diagnostics);
    buffer_free(&out);
    object_free(&object);
    return ok;
}
