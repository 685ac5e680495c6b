#include "options/parser.h"

#include "base/numbers.h"
#include "base/text.h"

#include <math.h>

enum { MAX_COMPARED = 64 };

size_t edit_distance(struct str a, struct str b) {
    size_t row[MAX_COMPARED + 1], width = MIN(b.size, MAX_COMPARED);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; i < MIN(a.size, MAX_COMPARED); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t replaced = diagonal + (a.data[i] != b.data[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

static bool refuse_unknown(const struct option_group *groups, const char *word, struct str name,
                           struct error *error) {
    const char *nearest = "help";
    size_t least = MAX_COMPARED * edit_distance(name, STR("help"));
    OPTIONS_FOR (group, option, groups) {
        size_t distance = MAX_COMPARED * edit_distance(name, str_from(option->name));
        // A name that was only cut short is the likeliest meaning, and of several the shortest.
        if (name.size > 2 && str_starts_with(str_from(option->name), name))
            distance = strlen(option->name);
        if (distance < least && option->kind != OPTION_REFUSED) {
            least = distance;
            nearest = option->name;
        }
    }
    return fail(error, ERROR_USAGE, "Unknown command line argument '%s'. Did you mean '--%s'?",
                word, nearest);
}

static bool is_one_of(struct str word, const char *choices, unsigned *index) {
    *index = 0;
    for (struct str rest = str_from(choices); rest.size; ++*index)
        if (str_equal(text_split(&rest, '|'), word))
            return true;
    return false;
}

static bool bad_value(const struct option *option, const char *value, const char *expected,
                      struct error *error) {
    return fail(error, ERROR_USAGE, "for the --%s option: '%s' is not %s%s", option->name, value,
                option->kind == OPTION_CHOICE ? "one of " : "", expected);
}

static bool store_flag(const struct option *option, const char *value, bool *field,
                       struct error *error) {
    unsigned index;
    *field = !value || !*value || is_one_of(str_from(value), "true|True|TRUE|1", &index);
    return *field || is_one_of(str_from(value), "false|False|FALSE|0", &index) ||
           bad_value(option, value, "true or false", error);
}

static bool store_real(const struct option *option, const char *value, double *field,
                       struct error *error) {
    char *end;
    *field = strtod(value, &end);
    return (end > value && !*end && isfinite(*field)) ||
           bad_value(option, value, "a number", error);
}

// `value` is NULL only for an option that takes none.
static bool store(const struct option *option, const char *value, void *field,
                  struct error *error) {
    switch (option->kind) {
    case OPTION_FLAG:
        return store_flag(option, value, field, error);
    case OPTION_NUMBER:
        return parse_any_base(str_from(value), field) ||
               bad_value(option, value, "a whole number from 0 to 2^64 - 1", error);
    case OPTION_REAL:
        return store_real(option, value, field, error);
    case OPTION_TEXT:
        *(const char **)field = value;
        return true;
    case OPTION_LIST:
        return vec_push((word_vec *)field, value) || fail_memory(error);
    case OPTION_CHOICE:
        // LLVM spells "none" as nothing.
        return is_one_of(str_from(*value ? value : "none"), option->value, field) ||
               bad_value(option, value, option->value, error);
    case OPTION_SELECT:
        *(unsigned *)field = option->selected;
        return !value || fail(error, ERROR_USAGE, "the --%s option takes no value", option->name);
    default:
        // Turning off what is not there asks for nothing.
        return (value && (strcmp(value, "false") == 0 || strcmp(value, "0") == 0)) ||
               fail(error, ERROR_UNSUPPORTED, "--%s is not supported: %s", option->name,
                    option->help);
    }
}

struct match {
    const struct option_group *group;
    const struct option *option;
    void *field;
    const char *value; // if it is in the same word
};

static struct match find(const struct option_group *groups, struct str name, void *settings) {
    const char *after = name.data + name.size;
    OPTIONS_FOR (group, option, groups) {
        void *field = (char *)settings + group->offset + option->offset;
        bool has_letter = option->letter && name.size && name.data[0] == option->letter;
        if (str_equal(name, str_from(option->name)) || (has_letter && name.size == 1))
            return (struct match){group, option, field, *after ? after + 1 : NULL};
        if (has_letter && option->kind == OPTION_NUMBER && is_digit(name.data[1]))
            return (struct match){group, option, field, name.data + 1};
    }
    return (struct match){0};
}

// The options that every LLVM tool has.
#define HELP FLAG_IN(struct parsed, wants_help)
static const struct option_group COMMON[] = {
    {"Common",
     (const struct option[]){
         {"help", HELP, .letter = 'h'},
         {"help-hidden", HELP},
         {"help-list", HELP},
         {"help-list-hidden", HELP},
         {"version", FLAG_IN(struct parsed, wants_version)},
         {"color", FLAG_IN(struct parsed, allows_colour)},
         {0},
     },
     0},
    {0},
};

static bool asks_for_something(const struct match *match) {
    switch (match->option->kind) {
    case OPTION_FLAG:
        return *(const bool *)match->field;
    case OPTION_TEXT:
        return **(const char *const *)match->field;
    default:
        return match->option->kind != OPTION_REFUSED;
    }
}

// The last mention of an option decides.
static bool note_given(given_vec *options, const struct match *match) {
    size_t kept = 0;
    VEC_FOR (given, options)
        if (given->option != match->option)
            options->items[kept++] = *given;
    options->count = kept;
    return match->group == COMMON || !asks_for_something(match) ||
           vec_push(options, (struct given_option){match->option, match->group, false});
}

bool options_parse(const struct option_group *groups, const char *const *words, size_t count,
                   void *settings, struct parsed *parsed, struct error *error) {
    bool options_ended = false;
    parsed->allows_colour = true;
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            if (!vec_push(&parsed->operands, word))
                return fail_memory(error);
            continue;
        }
        const char *start = word + (word[1] == '-' ? 2 : 1);
        struct str name = {start, strcspn(start, "=")};
        options_ended = !*start;
        if (options_ended)
            continue;
        struct match match = find(COMMON, name, parsed);
        if (!match.option)
            match = find(groups, name, settings);
        if (!match.option)
            return refuse_unknown(groups, word, name, error);
        if (!match.value && option_takes_value(match.option)) {
            if (++i == count)
                return fail(error, ERROR_USAGE, "the --%s option requires a value",
                            match.option->name);
            match.value = words[i];
        }
        if (!store(match.option, match.value, match.field, error))
            return false;
        if (!note_given(&parsed->options, &match))
            return fail_memory(error);
    }
    return true;
}

void options_free(const struct option_group *groups, void *settings, struct parsed *parsed) {
    OPTIONS_FOR (group, option, groups)
        if (option->kind == OPTION_LIST)
            vec_free((word_vec *)((char *)settings + group->offset + option->offset));
    vec_free(&parsed->operands);
    vec_free(&parsed->options);
}
