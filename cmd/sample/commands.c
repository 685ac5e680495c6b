#include "sample/commands.h"

#include "sample/settings.h"

#define TITLE "Sample profiles"

static void release(void *settings) {
    strset_free(&((struct sample_settings *)settings)->options.symbols);
}

const struct family_commands sample_commands = {
    .flag = "sample",
    .flag_help = "Take only sample profiles",
    .options = {[OPTIONS_TO_MERGE] = {TITLE, SAMPLE_MERGE_OPTIONS, 0},
                [OPTIONS_TO_SHOW] = {TITLE, SAMPLE_SHOW_OPTIONS, 0},
                [OPTIONS_TO_OVERLAP] = {TITLE, SAMPLE_OVERLAP_OPTIONS, 0}},
    .defaults = &(const struct sample_settings){.options = SAMPLE_DEFAULTS,
                                                .hot_cutoff = SAMPLE_HOT_CUTOFF,
                                                .hot_count = COUNT_FROM_SUMMARY},
    .settings_size = sizeof(struct sample_settings),
    .release = release,
    .configure = sample_configure,
    .show = sample_show,
    .chart = sample_chart,
    .has_own_document = sample_has_own_document,
    .overlap = sample_overlap,
    .warn_after_merge = sample_warn_after_merge,
    .warn_after_show = sample_warn_after_show,
    .warn_after_overlap = sample_warn_after_overlap,
};
