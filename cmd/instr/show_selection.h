// Which functions of an instrumentation profile `show` lists, whether as text, document or chart.
// The rules are llvm-profdata's.
#pragma once

#include "base/text.h"
#include "formats/instr/summary.h"
#include "instr/showing.h"
#include "ui/ranking.h"

// Whether a record counts at all.
static inline bool show_covers(const struct showing *showing, bool is_ir,
                               const struct function *function) {
    return function_is_in_pass(function, is_ir, show_own_settings(showing)->context_sensitive);
}

// Whether the user asked to see a function of this name.
static inline bool show_chooses(const struct showing *showing, struct str name) {
    const struct show_settings *settings = showing->settings;
    return settings->all_functions ||
           (*settings->function && text_find(name, str_from(settings->function)));
}

struct pick {
    uint64_t largest; // of the record's counts
    bool is_listed, is_below_cutoff;
    bool is_ranked; // it competes in --topn and --hot-func-list
};

// For a record of the pass that is shown.
static inline struct pick show_pick(const struct showing *showing, const struct record *record) {
    const struct instr_show_settings *settings = show_own_settings(showing);
    struct pick pick = {.largest = record_largest_count(record)};
    bool is_pseudo = record->function->shape.is_pseudo;
    pick.is_below_cutoff = !is_pseudo && pick.largest < settings->value_cutoff;
    if (settings->only_covered) {
        pick.is_listed = pick.largest;
    } else if (settings->only_below_cutoff && !is_pseudo) {
        pick.is_listed = pick.is_below_cutoff;
    } else if (!pick.is_below_cutoff) {
        pick.is_listed = show_chooses(showing, function_name(record->function));
        pick.is_ranked = !is_pseudo;
    }
    return pick;
}

// What follows the list in text and documents. Start it with STANDINGS_FOR.
struct standings {
    struct instr_summary summary;
    struct ranking ranking;
    uint64_t below_cutoff;
    // Once finished: how many of the ranking's first are the top ones, and the hot ones.
    size_t top_count, hot_count;
    uint64_t hot_threshold;
};

#define STANDINGS_FOR(settings) \
    { .ranking.limit = (settings)->hot_functions ? UINT64_MAX : (settings)->top_count }

static inline void standings_add(struct standings *standings, const struct record *record,
                                 struct pick pick) {
    instr_summary_add(&standings->summary, record);
    standings->below_cutoff += pick.is_below_cutoff;
    if (pick.is_ranked)
        ranking_offer(&standings->ranking, function_name(record->function), pick.largest);
}

// Returns false if memory ran out, now or while adding.
bool standings_finish(struct standings *standings, const struct showing *showing);
void standings_free(struct standings *standings);
