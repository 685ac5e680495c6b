#include "families.h"

#include "instr/commands.h"
#include "options/idle.h"
#include "sample/commands.h"

#define ADDRESS(row, name) &name##_commands,
static const struct family_commands *const ROWS[FAMILY_COUNT] = {FAMILY_TABLE(ADDRESS)};

const struct family_commands *family_commands(enum family_row row) {
    return ROWS[row];
}

void families_warn_of_unseen(const struct invocation *invocation, const bool seen[FAMILY_COUNT]) {
    enum family_row first = 0;
    while (first + 1 < FAMILY_COUNT && !seen[first])
        first++;
    for (enum family_row row = 0; row < FAMILY_COUNT; row++)
        for (enum option_set set = 0; !seen[row] && set < OPTION_SETS; set++)
            options_idle_on(invocation, ROWS[row]->options[set].options, FAMILIES[first]);
}

void families_warn_of_others(const struct invocation *invocation, enum family_row seen) {
    bool is_seen[FAMILY_COUNT] = {0};
    is_seen[seen] = true;
    families_warn_of_unseen(invocation, is_seen);
}
