#include "instr/commands.h"

#include "instr/settings.h"

#define TITLE "Instrumentation profiles"

static void release(void *settings) {
    correlator_destroy(((struct instr_settings *)settings)->options.correlator);
}

static const char *debug_info(const void *settings) {
    return ((const struct instr_settings *)settings)->show.debug_info;
}

const struct family_commands instr_commands = {
    .flag = "instr",
    .flag_help = "Take only instrumentation profiles",
    .options = {[OPTIONS_TO_READ] = {"Correlation", CORRELATION_OPTIONS, 0},
                [OPTIONS_TO_MERGE] = {TITLE, INSTR_MERGE_OPTIONS, 0},
                [OPTIONS_TO_SHOW] = {TITLE, INSTR_SHOW_OPTIONS, 0},
                [OPTIONS_TO_OVERLAP] = {TITLE, INSTR_OVERLAP_OPTIONS, 0}},
    .defaults = &(const struct instr_settings){.options = INSTR_DEFAULTS, .show.debug_info = ""},
    .settings_size = sizeof(struct instr_settings),
    .release = release,
    .configure = instr_configure,
    .show = instr_show,
    .chart = instr_chart,
    .stand_in = debug_info,
    .show_stand_in = instr_show_debug_info,
    .overlap = instr_overlap,
    .warn_after_merge = instr_warn_after_merge,
    .warn_after_show = instr_warn_after_show,
    .warn_after_overlap = instr_warn_after_overlap,
};
