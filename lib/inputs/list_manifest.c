// Turns the entries of a manifest into inputs.
#include "inputs/list.h"
#include "inputs/manifest.h"
#include "io/paths.h"
#include "io/source.h"

#include <errno.h>
#include <glob.h>
#include <unistd.h>

#define GLOB_CHARACTERS "*?[\\"

// For a glob, the manifest's own directory is quoted.
static void put_path(struct buffer *out, const struct listed_entry *entry, bool is_glob) {
    const char *path = entry->path, *home = getenv("HOME");
    struct str base = {entry->manifest, path[0] != '/' ? entry->directory_size : 0};
    if (home && str_starts_with(str_from(path), STR("~/"))) {
        base = str_from(home);
        path++;
    } else if (!base.size && strcmp(path, "-") == 0) {
        base = STR("./");
    }
    buffer_clear(out);
    for (size_t i = 0; i < base.size; i++) {
        if (is_glob && strchr(GLOB_CHARACTERS, base.data[i]))
            buffer_put_char(out, '\\');
        buffer_put_char(out, base.data[i]);
    }
    buffer_put(out, (struct str){path, strlen(path) + 1});
}

// A directory that cannot be read may hold matches, but one that is not there holds none.
static int stops_glob(const char *path, int number) {
    (void)path;
    return number != ENOENT && number != ENOTDIR;
}

static bool add_matches(struct input_list *list, const char *pattern, const struct input *named,
                        bool excuses_missing, struct error *error) {
    const char *written = list->entries.items[named->entry - 1].path;
    if (strstr(written, "**"))
        return fail(error, ERROR_USAGE,
                    "'**' is not supported: name the directory, which is walked");
    glob_t matches = {0};
    errno = 0;
    int status = glob(pattern, 0, stops_glob, &matches);
    bool ok = status == 0;
    if (status == GLOB_NOSPACE || (!ok && errno == ENOMEM))
        (void)fail_memory(error);
    else if (status == GLOB_NOMATCH)
        ok = excuses_missing || fail(error, ERROR_FILE, "'%s' matches nothing", written);
    else if (!ok)
        error_set(error, ERROR_FILE, "'%s' leads to a directory that cannot be read", written);
    for (size_t i = 0; ok && i < matches.gl_pathc; i++) {
        struct input match = *named;
        match.path = arena_copy(&list->paths, str_from(matches.gl_pathv[i]));
        match.was_matched = true;
        ok = (match.path && vec_push(&list->inputs, match)) || fail_memory(error);
    }
    globfree(&matches);
    return ok;
}

// A path that exists as it is written is not a glob.
static bool match_entry(struct input_list *list, const struct input *named, bool excuses_missing,
                        struct error *error) {
    const struct listed_entry *entry = &list->entries.items[named->entry - 1];
    const char *wildcard = strpbrk(entry->path, GLOB_CHARACTERS);
    if (access(named->path, F_OK) == 0 || (errno == ENOENT && excuses_missing && !wildcard))
        return vec_push(&list->inputs, *named) || fail_memory(error);
    if (!wildcard)
        return fail_system(error, errno, named->path);
    struct buffer pattern = {0};
    buffer_printf(&pattern, "%.*s", (int)(strlen(named->path) - strlen(wildcard)), named->path);
    if (!pattern.failed) {
        excuses_missing = excuses_missing && path_has_directory(pattern.data);
        put_path(&pattern, entry, true);
    }
    bool ok = pattern.failed ? fail_memory(error)
                             : add_matches(list, pattern.data, named, excuses_missing, error);
    buffer_free(&pattern);
    return ok;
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
    put_path(path, &listed, false);
    struct input input = {
        .path = path->failed ? NULL : arena_copy(&list->paths, str_from(buffer_str(path).data)),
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
    const char *slash = file ? strrchr(name, '/') : NULL;
    free(file);
    struct listed_entry listed = {.manifest = arena_copy(&list->paths, str_from(name)),
                                  .directory_size = slash ? (size_t)(slash + 1 - name) : 0};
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
