#include "options/idle.h"

#include "base/text.h"
#include "ui/messages.h"

#include <stdio.h>

static struct given_option *find_given(const struct invocation *invocation, struct str name) {
    VEC_FOR (given, &invocation->options)
        if (str_equal(name, str_from(given->option->name)))
            return given;
    return NULL;
}

bool option_is_given(const struct invocation *invocation, const char *name) {
    return find_given(invocation, str_from(name));
}

// `given` may be NULL. So is `circumstance`, if the option had its effect.
static void settle(struct given_option *given, const char *circumstance) {
    if (!given || given->is_settled)
        return;
    given->is_settled = true;
    if (circumstance)
        say_warning("--%s has no effect %s", given->option->name, circumstance);
}

void options_idle(const struct invocation *invocation, const char *names,
                  const char *circumstance) {
    for (struct str rest = str_from(names); rest.size;)
        settle(find_given(invocation, text_split(&rest, ' ')), circumstance);
}

void options_heed(const struct invocation *invocation, const char *names) {
    options_idle(invocation, names, NULL);
}

void options_idle_rest(const struct invocation *invocation, const char *circumstance) {
    VEC_FOR (given, &invocation->options)
        settle(given, circumstance);
}

static const struct given_option *find_any(const struct invocation *invocation, const char *names) {
    const struct given_option *given = NULL;
    for (struct str rest = str_from(names); rest.size && !given;)
        given = find_given(invocation, text_split(&rest, ' '));
    return given;
}

enum { MAX_CIRCUMSTANCE = 128 };

void options_idle_with(const struct invocation *invocation, const char *names, const char *others) {
    const struct given_option *other = find_any(invocation, others);
    if (!other)
        return;
    char circumstance[MAX_CIRCUMSTANCE];
    (void)snprintf(circumstance, sizeof circumstance, "with --%s", other->option->name);
    options_idle(invocation, names, circumstance);
}

void options_idle_without(const struct invocation *invocation, const char *names,
                          const char *others) {
    if (find_any(invocation, others))
        return;
    char circumstance[MAX_CIRCUMSTANCE] = "";
    for (struct str rest = str_from(others); rest.size;) {
        struct str name = text_split(&rest, ' ');
        size_t used = strlen(circumstance);
        (void)snprintf(circumstance + used, sizeof circumstance - used, "%s --%.*s",
                       used ? " or" : "without", (int)name.size, name.data);
    }
    options_idle(invocation, names, circumstance);
}

void options_idle_on(const struct invocation *invocation, const struct option *table,
                     const struct family *family) {
    char circumstance[MAX_CIRCUMSTANCE];
    (void)snprintf(circumstance, sizeof circumstance, "on %s", family->description);
    VEC_FOR (given, &invocation->options)
        if (given->group->options == table)
            settle(given, circumstance);
}
