// Turns the entries of a manifest into inputs.
#include "inputs/home.h"
#include "inputs/list.h"
#include "inputs/manifest.h"
#include "io/paths.h"
#include "io/targets.h"
#include "io/whole_file.h"
#include "os/os.h"

#include <errno.h>

// Gives the entry's path in two parts: a directory that is meant as it is, and what may be a glob.
static const char *split_path(const struct listed_entry *entry, struct str *base) {
    struct str path = str_from(entry->path);
    if (path_split_home(&path, base))
        return path.data;
    *base =
        (struct str){entry->manifest, os_path_is_absolute(path.data) ? 0 : entry->directory_size};
    if (!base->size && str_equal(path, STR("-")))
        *base = STR("." OS_SEPARATOR);
    return path.data;
}

struct matching {
    struct input_list *list;
    const struct input *named;
};

static bool add_match(void *argument, const char *path) {
    const struct matching *matching = argument;
    struct input match = *matching->named;
    match.path = arena_copy(&matching->list->paths, str_from(path));
    match.was_matched = true;
    if (match.path && vec_push(&matching->list->inputs, match))
        return true;
    errno = ENOMEM;
    return false;
}

static bool add_matches(struct input_list *list, const struct input *named, bool excuses_missing,
                        struct error *error) {
    const struct listed_entry *entry = &list->entries.items[named->entry - 1];
    if (strstr(entry->path, "**"))
        return fail(error, ERROR_USAGE,
                    "'**' is not supported: name the directory, which is walked");
    struct str base;
    const char *pattern = split_path(entry, &base);
    if (os_glob(base.data, base.size, pattern, add_match, &(struct matching){list, named}))
        return true;
    if (errno == ENOMEM)
        return fail_memory(error);
    if (errno == ENOENT)
        return excuses_missing || fail(error, ERROR_FILE, "'%s' matches nothing", entry->path);
    return fail(error, ERROR_FILE, "'%s' leads to a directory that cannot be read", entry->path);
}

// A path that exists as it is written is not a glob.
static bool match_entry(struct input_list *list, const struct input *named, bool excuses_missing,
                        struct error *error) {
    const struct listed_entry *entry = &list->entries.items[named->entry - 1];
    const char *wildcard = os_glob_find_special(entry->path);
    if (os_exists(named->path) || (errno == ENOENT && excuses_missing && !wildcard))
        return vec_push(&list->inputs, *named) || fail_memory(error);
    if (!wildcard)
        return fail_system(error, errno, named->path);
    const char *start =
        arena_copy(&list->paths, (struct str){named->path, strlen(named->path) - strlen(wildcard)});
    return start ? add_matches(list, named, excuses_missing && path_has_directory(start), error)
                 : fail_memory(error);
}

bool input_list_match(struct input_list *list, bool excuses_missing, struct error *error) {
    if (!list->entries.count)
        return true;
    input_vec named = list->inputs;
    list->inputs = (input_vec){0};
    bool ok = vec_reserve(&list->inputs, named.count) || fail_memory(error);
    for (const struct input *input = named.items; ok && input < named.items + named.count;
         input++) {
        if (!input->entry) {
            ok = vec_push(&list->inputs, *input) || fail_memory(error);
        } else if (!(ok = match_entry(list, input, excuses_missing, error))) {
            const struct listed_entry *entry = &list->entries.items[input->entry - 1];
            struct error cause = *error;
            error_set(error, cause.kind, "%s: line %zu: %s", entry->manifest, entry->line,
                      cause.text);
        }
    }
    vec_free(ok ? &named : &list->inputs);
    if (!ok)
        list->inputs = named;
    return ok;
}

// False if there is no memory.
static bool add_entry(struct input_list *list, struct listed_entry listed,
                      const struct manifest_entry *entry, struct buffer *path) {
    listed.path = arena_copy(&list->paths, str_from(entry->path));
    listed.line = entry->line;
    if (!listed.path || !vec_push(&list->entries, listed) ||
        (entry->share != 0 &&
         !vec_push(&list->shares, (struct share){entry->share, listed.manifest, entry->line})))
        return false;
    struct str base;
    const char *rest = split_path(&listed, &base);
    buffer_clear(path);
    buffer_put(path, base);
    buffer_put_text(path, rest);
    struct input input = {.path = path->failed ? NULL : arena_copy(&list->paths, buffer_str(path)),
                          .weight = entry->weight,
                          .entry = (uint32_t)list->entries.count,
                          .share = entry->share != 0 ? (uint32_t)list->shares.count : 0};
    return input.path && vec_push(&list->inputs, input);
}

static bool add_entries(struct input_list *list, const char *name, const struct manifest *manifest,
                        struct error *error) {
    // One that comes through a pipe or a descriptor, as from <(...), has no directory of its own.
    char *file;
    if (!path_find_target(name, &file))
        return fail_system(error, errno, name);
    size_t directory_size = file ? path_directory(name).size : 0;
    free(file);
    struct listed_entry listed = {.manifest = arena_copy(&list->paths, str_from(name)),
                                  .directory_size = directory_size};
    struct buffer path = {0};
    bool ok = listed.manifest;
    VEC_FOR (entry, &manifest->entries)
        ok = ok && add_entry(list, listed, entry, &path);
    buffer_free(&path);
    return ok || fail_memory(error);
}

bool input_list_add_manifest(struct input_list *list, const char *path, struct error *error) {
    struct buffer text = {0};
    struct manifest manifest = {0};
    bool ok = file_read_all(path, MAX_MANIFEST_MIB, &text, error) &&
              manifest_parse(&manifest, buffer_str(&text), path, error) &&
              add_entries(list, path, &manifest, error);
    manifest_free(&manifest);
    buffer_free(&text);
    return ok;
}
