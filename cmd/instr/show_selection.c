#include "instr/show_selection.h"

enum { HOT_CUTOFF = 990000 };

static bool count_hot(struct standings *standings, const struct showing *showing) {
    // The threshold is that of the first cutoff at or past the hot one.
    uint32_t cutoff = HOT_CUTOFF;
    for (size_t i = showing->cutoff_count; i-- > 0 && showing->cutoffs[i] >= HOT_CUTOFF;)
        cutoff = showing->cutoffs[i];
    struct cutoff_row *row = instr_summary_cut(&standings->summary, &cutoff, 1);
    if (!row)
        return false;
    standings->hot_threshold = row->min_count;
    VEC_FOR (ranked, &standings->ranking.list)
        standings->hot_count += ranked->count >= row->min_count;
    free(row);
    return true;
}

bool standings_finish(struct standings *standings, const struct showing *showing) {
    ranking_finish(&standings->ranking);
    standings->top_count = (size_t)MIN(showing->settings->top_count, standings->ranking.list.count);
    return !standings->ranking.failed &&
           (!showing->settings->hot_functions || count_hot(standings, showing));
}

void standings_free(struct standings *standings) {
    histogram_free(&standings->summary.histogram);
    ranking_free(&standings->ranking);
}
