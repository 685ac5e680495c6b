#include "formats/instr/counter_kinds.h"

#include "formats/instr/record.h"
#include "formats/instr/traits.h"

static const struct distinction {
    uint64_t flag;
    const char *with, *without;
} DISTINCTIONS[] = {
    {FLAG_IR, "IR-level", "front-end"},
    {FLAG_ENTRY_FIRST, "entry-first", "not entry-first"},
    {FLAG_LOOP_ENTRIES, "loop-entry", "not loop-entry"},
    {FLAG_BYTE_COVERAGE, "single-byte coverage", "counting"},
};

static bool has_kind(const struct input *input) {
    return input->status == INPUT_OK && input->facts.has_records;
}

// The first input with a profile that has any of `flags`, or with one that lacks them.
static const struct input *find(const struct input *inputs, size_t count, uint64_t flags,
                                bool is_set) {
    for (const struct input *input = inputs; input < inputs + count; input++)
        if (has_kind(input) &&
            (is_set ? instr_traits_of(input).flags : ~instr_traits_of(input).common_flags) & flags)
            return input;
    return NULL;
}

static const struct input *find_declared_front_end(const struct input *inputs, size_t count) {
    for (const struct input *input = inputs; input < inputs + count; input++)
        if (has_kind(input) && instr_traits_of(input).says_front_end &&
            !(instr_traits_of(input).flags & FLAG_IR))
            return input;
    return NULL;
}

static bool check_pair(const struct input *with, const struct input *without,
                       const struct distinction *distinction, const char *advice,
                       struct error *error) {
    if (!with || !without)
        return true;
    return fail(error, ERROR_USAGE, "%s: %s %s is %s, but %s is %s%s", MAX(with, without)->path,
                distinction->flag == FLAG_IR
                    ? "Merge IR generated profile with Clang generated profile."
                    : "Cannot merge profiles whose counters mean different things:",
                with->path, distinction->with, without->path, distinction->without, advice);
}

bool counter_kinds_merge(const struct input *inputs, size_t count, bool allows_mixing,
                         uint64_t *flags, struct error *error) {
    for (size_t i = 0; !allows_mixing && i < COUNT_OF(DISTINCTIONS); i++)
        if (!check_pair(find(inputs, count, DISTINCTIONS[i].flag, true),
                        find(inputs, count, DISTINCTIONS[i].flag, false), &DISTINCTIONS[i],
                        " (--allow-mixed-kinds merges them anyway)", error))
            return false;
    static const struct distinction entry_only = {FLAG_ENTRY_ONLY, "function-entry coverage",
                                                  "entry-first or loop-entry"};
    const struct input *only_entries = find(inputs, count, FLAG_ENTRY_ONLY, true);
    const struct input *more = find(inputs, count, FLAG_ENTRY_FIRST | FLAG_LOOP_ENTRIES, true);
    if (allows_mixing &&
        (!check_pair(find(inputs, count, FLAG_IR, true), find_declared_front_end(inputs, count),
                     &DISTINCTIONS[0], "", error) ||
         (only_entries != more && !check_pair(only_entries, more, &entry_only, "", error))))
        return false;

    // A profile without records has no kind, and so no say unless all are like it.
    uint64_t of_records = 0, of_all = 0;
    bool any_records = false;
    for (const struct input *input = inputs; input < inputs + count; input++) {
        any_records |= has_kind(input);
        of_records |= has_kind(input) ? instr_traits_of(input).flags : 0;
        of_all |= input->status == INPUT_OK ? instr_traits_of(input).flags : 0;
    }
    *flags = any_records ? of_records | (of_all & FLAG_TEMPORAL) : of_all;
    return true;
}
