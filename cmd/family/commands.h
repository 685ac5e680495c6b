// What the program does with one family of profiles: the twin of the library's struct family.
#pragma once

#include "family/chart.h"
#include "family/comparison.h"
#include "family/showing.h"
#include "options/command.h"

// Only the flag and the three functions after it are required.
struct family_commands {
    const char *flag, *flag_help; // --FLAG takes only this family

    // An error of kind ERROR_FILE is taken to name its file already; others get the input's name.
    bool (*show)(const struct showing *showing, struct error *error);
    bool (*chart)(const struct showing *showing, struct chart *chart, struct error *error);
    // Errors name the file.
    bool (*overlap)(struct comparison *comparison, struct error *error);

    // All its options fill in one struct, which starts as a copy of `defaults`. No two options of a
    // command may have the same name: one that serves several families is the command's.
    struct option_group options[OPTION_SETS];
    const void *defaults;
    size_t settings_size;
    void (*release)(void *settings);
    // Loads the files that the settings name, and gives the family's options for a merger.
    bool (*configure)(void *settings, const void **options, struct error *error);

    // Whether `show` prints a JSON or YAML document that is all its own.
    bool (*has_own_document)(const struct showing *showing);
    // The path of a file that an option asks to show in place of any profile, or
    // "". Showing it opens it, and names it in every error.
    const char *(*stand_in)(const void *settings);
    bool (*show_stand_in)(const struct showing *showing, struct error *error);

    // After a command has read profiles of this family, these warn of the options that had no
    // effect: see options/idle.h. `result` is that of the merger.
    void (*warn_after_merge)(const struct invocation *invocation,
                             const struct merge_request *request, const void *result);
    void (*warn_after_show)(const struct showing *showing, bool saw_other_families);
    void (*warn_after_overlap)(const struct invocation *invocation);
};
