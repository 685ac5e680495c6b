// Options from tables, in every spelling that LLVM's tools accept: one dash or two, a value after
// = or as the next word, -flag=false, and options after operands.
#pragma once

#include "options/arguments.h"

enum option_kind {
    OPTION_FLAG,    // bool
    OPTION_NUMBER,  // uint64_t, in any base
    OPTION_REAL,    // double
    OPTION_TEXT,    // const char *; the last one given wins
    OPTION_LIST,    // word_vec; each one given is kept
    OPTION_CHOICE,  // an enum: the index of the value among the |-separated words of `value`
    OPTION_SELECT,  // an enum, which the bare option sets to `selected`
    OPTION_REFUSED, // one of llvm-profdata's that is not supported; `help` says why
};

struct option {
    const char *name;
    const char *value; // its name in the help, or its choices
    const char *help;
    enum option_kind kind;
    size_t offset; // of its field in the group's settings
    unsigned selected;
    char letter; // a second, one-letter name, to which a number may be attached: -j2
};

// The offset of a field, if it has the type that its kind of option stores.
#define OPTION_FIELD(settings, field, type) \
    _Generic(((settings *)0)->field, type : offsetof(settings, field))

// Each fills in a row's kind and offset: {"sparse", NULL, "help", FLAG_IN(struct s, is_sparse)}
#define FLAG_IN(settings, field) .kind = OPTION_FLAG, .offset = OPTION_FIELD(settings, field, bool)
#define NUMBER_IN(settings, field) \
    .kind = OPTION_NUMBER, .offset = OPTION_FIELD(settings, field, uint64_t)
#define REAL_IN(settings, field) \
    .kind = OPTION_REAL, .offset = OPTION_FIELD(settings, field, double)
#define TEXT_IN(settings, field) \
    .kind = OPTION_TEXT, .offset = OPTION_FIELD(settings, field, const char *)
#define LIST_IN(settings, field) \
    .kind = OPTION_LIST, .offset = OPTION_FIELD(settings, field, word_vec)
#define CHOICE_IN(settings, field) \
    .kind = OPTION_CHOICE, .offset = OPTION_FIELD(settings, field, unsigned)
#define SELECT_IN(settings, field, constant) \
    .kind = OPTION_SELECT, .offset = OPTION_FIELD(settings, field, unsigned), .selected = (constant)
#define REFUSED .kind = OPTION_REFUSED

struct option_group {
    const char *title;
    const struct option *options; // up to one without a name
    size_t offset;                // of the group's settings within the command's
};

// Visits every option of an array of groups, which ends with one that has no title.
#define OPTIONS_FOR(group, option, groups)                                   \
    for (const struct option_group *group = (groups); group->title; group++) \
        for (const struct option *option = group->options; option->name; option++)

static inline bool option_takes_value(const struct option *option) {
    return option->kind >= OPTION_NUMBER && option->kind <= OPTION_CHOICE;
}

// An option that asks for something: not one that was turned off, or given an empty text.
struct given_option {
    const struct option *option;
    const struct option_group *group;
    bool is_settled; // see idle.h
};

typedef VEC(struct given_option) given_vec;

// All zeros to start with. Its words are those that were parsed.
struct parsed {
    word_vec operands;
    given_vec options; // of the command's own, each once
    bool wants_help, wants_version, allows_colour;
};

// Stores each option in `settings`. Free the lists among them with options_free in any case.
bool options_parse(const struct option_group *groups, const char *const *words, size_t count,
                   void *settings, struct parsed *parsed, struct error *error);
void options_free(const struct option_group *groups, void *settings, struct parsed *parsed);

// The number of single-character edits between two words, for suggesting the right one.
size_t edit_distance(struct str a, struct str b);
